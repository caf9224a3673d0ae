/** Scores for an answer that says more than the gold, as a language model's does. They run from 0 to 1. */
import { countShared, type ScoredText } from './metrics.ts';

export interface Containment {
  /** 1 when a gold's tokens stand in the answer, in a row. */
  contains: number;
  /** The largest share of one gold's tokens that the answer has, in any order. */
  recall: number;
}

/** For an answer that equals no gold. A gold without tokens is then not held, or every answer would hold it. */
export function containment(answer: ScoredText, golds: ScoredText[]): Containment {
  let recall = 0;
  for (const { words } of golds) {
    if (words.length === 0) continue;
    const shared = countShared(answer.words, words);
    if (shared === words.length && inRow(answer.words).includes(inRow(words))) return { contains: 1, recall: 1 };
    recall = Math.max(recall, shared / words.length);
  }
  return { contains: 0, recall };
}

const inRow = (tokens: string[]): string => `\n${tokens.join('\n')}\n`;

/** Counts of a run's answers. */
export interface Wordings {
  answered: number;
  /** Those that are neither in their passage nor equal to a gold. */
  notSpans: number;
  /** Those of them that share a token with a gold, which F1 may undervalue. */
  reworded: number;
}

/** Whether a run is better judged by `contains` than by F1. One odd answer does not make it so. */
export const isFreeForm = ({ answered, notSpans, reworded }: Wordings): boolean =>
  notSpans > 1 && (notSpans >= answered / 4 || reworded >= answered / 10);

/** In characters: room for "According to the passage, the answer is", but not for another sentence. */
export const WRAPPING = 50;
/** The share of a passage's length at which an answer might as well be all of it. */
const MOST_OF_PASSAGE = 0.8;

/** Whether an answer could hold more of the gold than its rival merely by being long. All are lengths. */
export const isOutsized = (answer: number, rival: number, gold: number, passage: number): boolean =>
  answer > Math.max(rival, gold) + WRAPPING || (answer > rival && answer >= MOST_OF_PASSAGE * passage);
