/** EM and F1 as the official SQuAD and MRQA scorers compute them. Scores here run from 0 to 1. */
import type { Question, Scoring } from './types.ts';

const PUNCTUATION = /[!-/:-@[-`{-~]/g;
// The scorers are Python, whose `\b` knows Unicode letters and digits, and whose white space is not JavaScript's.
const ARTICLE = /(?<![\p{L}\p{N}])(?:an?|the)(?![\p{L}\p{N}])/gu;
// eslint-disable-next-line no-control-regex
const WORD = /[^\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;

const AROUND_ARTICLE = new RegExp(`(${ARTICLE.source})`, 'u');

export const withoutCaseOrPunctuation = (text: string): string => text.toLowerCase().replace(PUNCTUATION, '');

/** The tokens that a dataset's scorer counts in a text, normalised by its rules. */
export const scoredTokens: (text: string, scoring: Scoring) => string[] = (text) => scoredWords(text);

/** The words that the scorer sees: lower case, without ASCII punctuation or English articles. */
export function scoredWords(text: string): string[] {
  return withoutCaseOrPunctuation(text).replace(ARTICLE, ' ').match(WORD) ?? [];
}

// The same in steps, for a reader that needs the words' places.
const ASCII_PUNCTUATION = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code).search(PUNCTUATION) === 0);
export const isScorerPunctuation = (code: number): boolean => code < 128 && ASCII_PUNCTUATION[code];
export const isScorerSpace = (code: number): boolean =>
  code === 32 || ((code < 32 || code > 127) && String.fromCharCode(code).search(WORD) < 0);
export const splitAtArticles = (chunk: string): string[] =>
  AROUND_ARTICLE.test(chunk) ? chunk.split(AROUND_ARTICLE).filter(Boolean) : [chunk];
export const ARTICLES = ['a', 'an', 'the'];

export const normalizeAnswer = (text: string): string => scoredWords(text).join(' ');

export function wordF1(answer: string[], gold: string[], scoring: Scoring): number {
  if (answer.length === 0 || gold.length === 0) return scoring === 'squad2' && answer.length === gold.length ? 1 : 0;
  return sharedF1(countShared(answer, gold), answer.length, gold.length);
}

/** A word that the gold repeats counts as often as the answer has it too. */
export function countShared(answer: string[], gold: string[]): number {
  const unmatched = new Map<string, number>();
  for (const word of gold) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of answer) {
    const left = unmatched.get(word);
    if (!left) continue;
    unmatched.set(word, left - 1);
    shared++;
  }
  return shared;
}

/** From the numbers of words. */
export function sharedF1(shared: number, inAnswer: number, inGold: number): number {
  if (shared === 0) return 0;
  const precision = shared / inAnswer;
  const recall = shared / inGold;
  return (2 * precision * recall) / (precision + recall);
}

/** A text with what the scorer makes of it. */
export interface ScoredText {
  text: string;
  words: string[];
  normalized: string;
}

export function scoredText(text: string): ScoredText {
  const words = scoredWords(text);
  return { text, words, normalized: words.join(' ') };
}

type Labels = Pick<Question, 'state' | 'answers'>;

/** A corrected gold can make a question of a SQuAD 1.1 dataset unanswerable, and only 2.0 has rules for that. */
export const scoringFor = ({ state }: Labels, scoring: Scoring): Scoring =>
  state === 'unanswerable' ? 'squad2' : scoring;

/** The distinct texts that an answer is scored against; none for an unlabelled question. */
export function scoredGolds(question: Labels, scoring: Scoring): ScoredText[] {
  if (question.state === 'unlabelled') return [];
  const { answers } = question;
  const all = (answers.length > 1 ? [...new Set(answers)] : answers).map(scoredText);
  const golds = scoringFor(question, scoring) === 'squad2' ? all.filter(({ words }) => words.length > 0) : all;
  return golds.length > 0 ? golds : [scoredText('')];
}

/** Scores one answer (undefined when the run has none). Null for an unlabelled question. */
export function scoreAnswer(
  text: string | undefined,
  question: Labels,
  scoring: Scoring,
): { em: number; f1: number } | null {
  const golds = scoredGolds(question, scoring);
  if (golds.length === 0) return null;
  if (text === undefined) return { em: 0, f1: 0 };
  const answer = scoredText(text);
  return {
    em: Number(golds.some((gold) => gold.normalized === answer.normalized)),
    f1: Math.max(...golds.map((gold) => wordF1(answer.words, gold.words, scoringFor(question, scoring)))),
  };
}
