/** Which official scorer's rules apply to a dataset, and which it gets unless the user chooses. */
import { scriptOf, type Script } from './language.ts';
import type { Scoring } from './types.ts';

const mlqa = (language: string, articles: string): { label: string; help: string } => ({
  label: `MLQA, ${language}`,
  help: `By words, without the punctuation of any script${articles}.`,
});

export const SCORINGS: Record<Scoring, { label: string; help: string }> = {
  squad1: { label: 'SQuAD 1.1', help: 'By words, without ASCII punctuation or English articles.' },
  squad2: { label: 'SQuAD 2.0', help: 'As SQuAD 1.1, with questions that have no answer.' },
  'mlqa-ar': mlqa('Arabic', ' or the article'),
  'mlqa-de': mlqa('German', ' or German articles'),
  'mlqa-en': mlqa('English', ' or English articles'),
  'mlqa-es': mlqa('Spanish', ' or Spanish articles'),
  'mlqa-hi': mlqa('Hindi', ''),
  'mlqa-vi': mlqa('Vietnamese', ' or Vietnamese classifiers'),
  'mlqa-zh': { label: 'MLQA, Chinese', help: 'By Chinese characters and other words, without punctuation.' },
  cmrc: { label: 'CMRC 2018', help: 'By the longest run of Chinese characters and other words that the gold has too.' },
  korquad: { label: 'KorQuAD 1.0', help: 'By characters, without spaces, quotation marks or ASCII punctuation.' },
  jsquad: { label: 'JSQuAD', help: 'By characters, without a closing “。”.' },
};

export const SCORING_NAMES = Object.keys(SCORINGS) as Scoring[];

export const isSquad = (scoring: Scoring): boolean => scoring === 'squad1' || scoring === 'squad2';

/** SQuAD 1.1 has no rule for a question without an answer. The others borrow 2.0's for such a question. */
export const settledScoring = (scoring: Scoring, hasUnanswerable: boolean): Scoring =>
  scoring === 'squad1' && hasUnanswerable ? 'squad2' : scoring;

const BY_SCRIPT: Partial<Record<Script, Scoring>> = {
  chinese: 'mlqa-zh',
  japanese: 'jsquad',
  korean: 'korquad',
  devanagari: 'mlqa-hi',
  arabic: 'mlqa-ar',
};

/** Undefined for the scripts that are scored as SQuAD is. */
export const scoringOfText = (text: string): Scoring | undefined => BY_SCRIPT[scriptOf(text)];

/** Finds the rules that more than half of a dataset's passages call for. */
export class ScoringPoll {
  readonly #votes = new Map<Scoring | undefined, number>();
  #passages = 0;

  add(passage: string): void {
    const scoring = scoringOfText(passage);
    this.#votes.set(scoring, (this.#votes.get(scoring) ?? 0) + 1);
    this.#passages++;
  }

  get winner(): Scoring | undefined {
    return [...this.#votes].find(([, votes]) => 2 * votes > this.#passages)?.[0];
  }
}
