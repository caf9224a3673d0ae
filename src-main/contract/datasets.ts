import type { Passage, Question, Scoring } from '../qa/types.ts';
import { byId, noInput, returning } from './define.ts';

/** What a dataset was made from. `kind` is 'import', 'catalogue', 'split', 'augment' or 'sample'. */
export interface DatasetOrigin {
  kind: string;
  /** One line for people, such as "Split from train, seed 42". */
  summary?: string;
  [detail: string]: unknown;
}

export interface DatasetContents {
  passages: number;
  /** The passages' total length, in UTF-16 units. */
  characters: number;
  questions: number;
  answered: number;
  unanswerable: number;
  unlabelled: number;
  /** Questions that were generated from another. */
  generated: number;
  /** Questions that training can use: unanswerable, or answered with a span. */
  trainable: number;
  repaired: number;
  flagged: number;
  domains: { name: string; questions: number }[];
}

export interface Dataset extends DatasetContents {
  id: number;
  name: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  scoring: Scoring;
  /** SHA-256 of the passages, questions and gold, in order. Names, titles and domains play no part. */
  fingerprint: string;
  parentId: number | null;
  origin: DatasetOrigin;
}

/** A question's line in the import report. A flagged answer is scored but not trained on. */
export interface ImportNote {
  outcome: 'repaired' | 'flagged';
  message: string;
}

export interface NotedQuestion extends Question {
  note?: ImportNote;
}

export interface NotedPassage extends Passage {
  questions: NotedQuestion[];
  /** The file that it is being read from, for messages. */
  file?: string;
}

export const datasetCalls = {
  'datasets.list': returning<Dataset[]>()(noInput),
  'datasets.get': returning<Dataset>()(byId),
};
