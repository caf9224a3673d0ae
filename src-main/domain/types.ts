/** A position in a JavaScript string. Files, the tokeniser and SQLite count code points: convert at the edge. */
export type Utf16Offset = number;

/** End exclusive. */
export interface Span {
  start: Utf16Offset;
  end: Utf16Offset;
}

/** Unlabelled questions are neither scored nor trained on. */
export type QuestionState = 'answered' | 'unanswerable' | 'unlabelled';

/** Which official scorer's rules apply to a dataset. */
export type Scoring =
  'squad1' | 'squad2' | `mlqa-${'ar' | 'de' | 'en' | 'es' | 'hi' | 'vi' | 'zh'}` | 'cmrc' | 'korquad' | 'jsquad';

export interface Question {
  /** The id that the user's files use. Row ids of the database are called `id`. */
  key: string;
  text: string;
  state: QuestionState;
  /** Accepted answer texts, which scores use. Empty unless the state is `answered`. */
  answers: string[];
  /**
   * Where gold answers lie in the passage. Training uses the first, and leaves out an answered
   * question that has none. A span's text may differ from every accepted answer, as in MRQA.
   */
  spans: Span[];
  /** The key of the question that this one was generated from. */
  original?: string;
  /** Its metadata: as the file has it, and typed once it is read from the workspace. */
  meta?: RawFields;
}

/** A question's line in the import report. A flagged answer is scored but not trained on. */
export interface ImportNote {
  outcome: 'repaired' | 'flagged';
  message: string;
}

/** The columns and fields of a file that have no other use, by path, with their values as the file has them. */
export type RawFields = Record<string, unknown>;

export interface NotedQuestion extends Question {
  note?: ImportNote;
}

export interface Passage {
  domain: string;
  title: string;
  text: string;
  questions: Question[];
}

export interface Candidate {
  /** Empty for "no answer". */
  text: string;
  /** Null for "no answer", and where an imported answer came without offsets. */
  span: Span | null;
  probability: number;
}

/** A file may rank its answers without giving their probabilities. */
export interface ListedCandidate extends Omit<Candidate, 'probability'> {
  probability: number | null;
}

/** One model's answer to one question. */
export interface Prediction {
  key: string;
  /** Empty for "no answer". */
  text: string;
  span: Span | null;
  confidence: number | null;
  /** Best first; empty when unknown. */
  nbest: Candidate[];
}

/** A prediction as a run holds it, which may have come from a file. */
export interface RunPrediction extends Omit<Prediction, 'nbest'> {
  nbest: ListedCandidate[];
}
