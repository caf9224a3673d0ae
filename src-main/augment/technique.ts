/** What all techniques share: their interface, how many edits to make, and which words may be edited. */
import type { Edit } from '../contract/augment.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { Random } from '../domain/random.ts';
import { touches } from '../domain/spans.ts';
import type { Span } from '../domain/types.ts';
import type { Rules } from './rules.ts';
import { isInName, type KeyWords } from './spared.ts';
import { bare, type SplitText } from './text.ts';
import { DEGREES } from './vocabulary.ts';

/** One question or passage to change. */
export interface Task {
  source: SplitText;
  /** The gold answers; none in a question. */
  spans: Span[];
  isQuestion: boolean;
  random: Random;
  recipe: Recipe;
  rules: Rules;
  keyWords: KeyWords;
}

export interface Change {
  /** In order. */
  edits: Edit[];
  /** How many words the text has, or sentences for a technique that works on those. */
  units: number;
  /** How many of them were deleted, inserted, replaced or moved. */
  changed: number;
  /** Of the sentences with an answer that back-translation drew: how many it drew, and paraphrased. */
  answerSentences?: { drawn: number; paraphrased: number };
}

/** Takes tasks by the batch, for the techniques that ask a model. */
export type Editor = (tasks: Task[]) => Change[] | Promise<Change[]>;

/** As in "end.Next", where a space is missing. */
const INNER_STOP = /[,;:()[\]"“”，、；：،\p{Sentence_Terminal}]\P{N}/u;

/** Rounds up or down so that the mean is the value. */
export const roundAtRandom = (value: number, random: Random): number => Math.floor(value + random());

export const pick = <Item>(items: Item[], random: Random): Item => items[Math.floor(random() * items.length)];

/**
 * Goes through the numbers below `size` in random order until `take` has given `wanted` results. That is a uniform
 * draw from the eligible ones, which tests only those that come up.
 */
export function draw<Result>(
  size: number,
  wanted: number,
  random: Random,
  take: (index: number) => Result | undefined,
): Result[] {
  const results: Result[] = [];
  const displaced = new Map<number, number>();
  for (let left = size; left > 0 && results.length < wanted; left--) {
    const place = Math.floor(random() * left);
    const result = take(displaced.get(place) ?? place);
    displaced.set(place, displaced.get(left - 1) ?? left - 1);
    if (result !== undefined) results.push(result);
  }
  return results;
}

/** The word without its outer punctuation, if it may be edited. */
export function editableWord({ source, spans, recipe, rules, keyWords }: Task, index: number): Span | undefined {
  const word = source.word(index);
  const isTouched = (span: Span): boolean => touches(span, word);
  if (spans.some(isTouched) || rules.termsIn(source.text).some(isTouched)) return undefined;
  if (recipe.spare && (isInName(source, index) || keyWords.isFixed(source.slice(word)))) return undefined;
  const letters = bare(source.text, word);
  if (!letters || !recipe.protect) return letters;
  // The whole run decides, so that both halves of "don't" are safe where a word is a run of letters.
  if (source.isInMeaningfulRun(word)) return undefined;
  return DEGREES.has(source.slice(letters).toLowerCase()) && source.beside(index, -1) === 'how' ? undefined : letters;
}

/** Whether a word can be deleted or moved, and take no full stop, comma, bracket or quote along. */
export function isDetachable(task: Task, index: number): boolean {
  const word = task.source.word(index);
  if (task.recipe.spare && task.keyWords.isNeeded(task.source.slice(word))) return false;
  const letters = editableWord(task, index);
  const isBare = letters?.start === word.start && letters.end === word.end;
  return isBare && !INNER_STOP.test(task.source.slice(word)) && !task.source.isPhrase(word);
}

/** How many words to edit in this text. */
export const wordsWanted = ({ source, recipe, random }: Task): number =>
  roundAtRandom(recipe.rate * source.wordCount, random);
