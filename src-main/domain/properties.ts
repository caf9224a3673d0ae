/** What can be said of a question and its gold before any run answers it. */
import type { Gold } from './explain.ts';
import type { PassageText } from './locate.ts';
import { codePointLength } from './offsets.ts';
import { goldReach, type Unreachable } from './reach.ts';
import type { QuestionState, Scoring, Span } from './types.ts';
import { letterRuns, wordsOf } from './words.ts';

export const QUESTION_TYPES = ['what', 'which', 'who', 'when', 'where', 'why', 'how', 'how-many', 'other'] as const;
export type QuestionType = (typeof QUESTION_TYPES)[number];

const ASKING = String.raw`(how (?:many|much)|what|which|whom?|whose|when|where|why|how)(?![\p{L}\p{N}])`;
const FIRST_ASKING = new RegExp(String.raw`(?<![\p{L}\p{N}])${ASKING}`, 'u');
// "When he came home, what did he find?" asks what.
const AFTER_CLAUSE = new RegExp(String.raw`^(?:when|where) (?!(?:did|do|does|is|was|are|were) )[^,]*, ?${ASKING}`, 'u');

/** By the first English question word. */
export function questionType(question: string): QuestionType {
  const lower = question.trim().toLowerCase();
  const word = (AFTER_CLAUSE.exec(lower) ?? FIRST_ASKING.exec(lower))?.[1] ?? 'other';
  return word.startsWith('how ') ? 'how-many' : word.startsWith('who') ? 'who' : (word as QuestionType);
}

const FUNCTION_WORDS = new Set(
  `a an the of in on at to for by with from as and or is are was were be been do does did has have had it its this that
  s what which who whom whose when where why how many much`.split(/\s+/),
);

/** Too common to be worth pointing out in a passage. */
const SMALL_WORDS = /^(i|you|he|she|we|they|him|her|his|them|their|your|our|can|could|will|would|should|if|not|there)$/;

/** Takes a word in lower case. */
export const isContentWord = (word: string): boolean => !FUNCTION_WORDS.has(word) && !SMALL_WORDS.test(word);

/** Where the question's content words stand in a text. */
export function questionWordsIn(text: string, question: string): Span[] {
  const asked = new Set(wordsOf(question).filter(isContentWord));
  return letterRuns(text).filter(({ start, end }) => asked.has(text.slice(start, end).toLowerCase()));
}

export interface GoldProperties {
  state: QuestionState;
  /** Code points in the first accepted answer. Like the next two, null unless the question is answered. */
  goldLength: number | null;
  /** Where the first gold span starts, as a share of the passage. */
  position: number | null;
  /** The share of the question's content words that are in the gold's sentence. */
  overlap: number | null;
  unreachable: Unreachable | null;
  /** The best F1 within the decoder's reach, from 0 to 1. Null for an unlabelled question. */
  ceiling: number | null;
}

/** Kept for the passage's other questions: where no sentence ends, each would read all of it. */
const sentenceWords = new WeakMap<PassageText, Map<number, Set<string>>>();

function wordsOfSentence(passage: PassageText, sentence: number): Set<string> {
  if (!sentenceWords.has(passage)) sentenceWords.set(passage, new Map());
  const known = sentenceWords.get(passage)!;
  if (!known.has(sentence)) {
    const { text, sentences } = passage;
    known.set(sentence, new Set(wordsOf(text.slice(sentences[sentence], sentences[sentence + 1]))));
  }
  return known.get(sentence)!;
}

export function goldProperties(passage: PassageText, question: string, gold: Gold, scoring: Scoring): GoldProperties {
  const answer = gold.answers.at(0);
  const span = answer === undefined ? undefined : (gold.spans.at(0) ?? passage.find(answer).at(0));
  let overlap = null;
  if (span) {
    const { firstSentence, lastSentence } = passage.place(span);
    const around: Set<string>[] = [];
    for (let sentence = firstSentence; sentence <= lastSentence; sentence++)
      around.push(wordsOfSentence(passage, sentence));
    const asked = [...new Set(wordsOf(question))].filter((word) => !FUNCTION_WORDS.has(word));
    overlap = asked.filter((word) => around.some((words) => words.has(word))).length / Math.max(1, asked.length);
  }
  const { unreachable, ceiling } = goldReach(passage, gold, scoring);
  return {
    state: gold.state,
    goldLength: answer === undefined ? null : codePointLength(answer),
    position: span ? span.start / passage.text.length : null,
    overlap,
    unreachable,
    ceiling: gold.state === 'unlabelled' ? null : ceiling,
  };
}
