/** What a window is trained towards: a gold answer, or a teacher's probabilities for several. */
import type { Candidate, Question } from '../domain/types.ts';
import type { TrainingWindow, WindowTokens } from '../model/network.ts';
import type { Tokens } from './tokenizer.ts';
import { tokensOf, type Window } from './windows.ts';

/** One with `taught` is model-labelled, and has no gold. Its spans count characters, so any tokeniser can read them. */
export interface TrainingQuestion extends Question {
  taught?: Pick<Candidate, 'span' | 'probability'>[];
}

/** A first and a last token. What a question's answers leave of a probability of 1 is for "no answer". */
export interface TokenAnswer {
  first: number;
  last: number;
  probability: number;
}

/** Undefined when none of its answers holds a token. */
export function answersOf({ state, spans, taught }: TrainingQuestion, tokens: Tokens): TokenAnswer[] | undefined {
  const given = taught ?? [{ span: state === 'answered' ? spans[0] : null, probability: 1 }];
  const usable = given
    .map(({ span, probability }) => ({ place: span && tokensOf(span, tokens), probability }))
    .filter(({ place }) => place !== undefined);
  if (usable.length === 0) return undefined;
  const total = usable.reduce((sum, { probability }) => sum + probability, 0);
  return usable.flatMap(({ place, probability }) =>
    place ? { first: place[0], last: place[1], probability: probability / total } : [],
  );
}

/** Those that the window holds whole, at their positions in it. */
export const answersIn = (window: Window, answers: TokenAnswer[]): TokenAnswer[] =>
  answers
    .filter(({ first, last }) => first >= window.first && last < window.last)
    .map(({ first, last, probability }) => ({ first: first + window.shift, last: last + window.shift, probability }));

/** The probability that the window holds no answer goes to its first token, such as `[CLS]`. */
export function withTargets({ ids, types }: WindowTokens, held: TokenAnswer[]): TrainingWindow {
  const start = new Float32Array(ids.length);
  const end = new Float32Array(ids.length);
  const elsewhere = held.reduce((rest, { probability }) => Math.max(0, rest - probability), 1);
  for (const { first, last, probability } of [...held, { first: 0, last: 0, probability: elsewhere }]) {
    start[first] += probability;
    end[last] += probability;
  }
  return { ids, types, start, end };
}
