/**
 * Whether a decoder that returns a run of whole tokens can score EM 1 on a question. Tokens here are words and
 * punctuation marks, as BERT splits text before it cuts word pieces, so the answer holds for no model in particular.
 * In Chinese, Japanese, Thai and Korean an answer may also start or end within a word.
 */
import { bestSpan, type BestSpan } from './best-span.ts';
import { bestSpanByScoring, piecesOf } from './best-span-by-scoring.ts';
import { goldSpans, type Gold } from './explain.ts';
import type { PassageText } from './locate.ts';
import { normalizeAnswer, scoredGolds, type ScoredText } from './metrics.ts';
import { forEachToken, ScoredPassage } from './scored-passage.ts';
import { isSquad } from './scoring.ts';
import { mergeSpans } from './spans.ts';
import type { Scoring, Span } from './types.ts';
import { cutsNoWord, letterRuns, SEPARABLE_CHARACTER, splitsWord } from './words.ts';

export const UNREACHABLE = ['too-long', 'inside-token', 'not-in-passage'] as const;
export type Unreachable = (typeof UNREACHABLE)[number];

/** The decoder's default limit. */
const LONGEST_ANSWER = 30;

export const UNREACHABLE_LABELS: Record<Unreachable, string> = {
  'too-long': `The gold is over ${LONGEST_ANSWER} tokens long`,
  'inside-token': 'The gold starts or ends inside a word',
  'not-in-passage': 'The gold is not in the passage',
};

export interface Reach {
  unreachable: Unreachable | null;
  /** The best F1 that a reachable span gets, from 0 to 1. */
  ceiling: number;
}

/** Of a gold that occurs more often, the later places are left to the search. */
const PLACES_TRIED = 100;

const REACHABLE: Reach = { unreachable: null, ceiling: 1 };

function fitsDecoder(text: string, span: Span): boolean {
  if (span.end - span.start <= LONGEST_ANSWER) return true;
  let tokens = 0;
  forEachToken(text, span, () => ++tokens <= LONGEST_ANSWER);
  if (tokens <= LONGEST_ANSWER) return true;
  const answer = text.slice(span.start, span.end);
  return SEPARABLE_CHARACTER.test(answer) && piecesOf(answer).at(-1)!.token < LONGEST_ANSWER;
}

export function goldReach(passage: PassageText, gold: Gold, scoring: Scoring): Reach {
  if (gold.state !== 'answered') return REACHABLE;
  const { text } = passage;
  const fits = (span: Span): boolean => fitsDecoder(text, span);
  const isPlain = (span: Span): boolean =>
    gold.answers.includes(text.slice(span.start, span.end)) && cutsNoWord(text, span) && fits(span);
  if (gold.spans.some(isPlain)) return REACHABLE;

  let best: Reach = { unreachable: 'not-in-passage', ceiling: -1 };
  for (const accepted of scoredGolds(gold, isSquad(scoring) ? 'squad2' : scoring)) {
    const marked = goldSpans(passage, gold, accepted, scoring);
    const spans = marked.every(fits) ? marked.concat(passage.find(accepted.text).slice(0, PLACES_TRIED)) : marked;
    const spells = ({ start, end }: Span): boolean =>
      normalizeAnswer(text.slice(start, end), scoring) === accepted.normalized;
    // This spares most passages the search, which needs them in tokens.
    if (spans.some((span) => cutsNoWord(text, span) && fits(span) && spells(span))) return REACHABLE;
    const canCount = isSquad(scoring) && !SEPARABLE_CHARACTER.test(accepted.text);
    const { exact, f1 } = canCount ? searchPassage(passage, accepted) : searchNear(passage, accepted, spans, scoring);
    if (exact) return REACHABLE;
    if (f1 <= best.ceiling) continue;
    const cause = !spans.every(fits)
      ? 'too-long'
      : spans.some((span) => !cutsNoWord(text, span))
        ? 'inside-token'
        : null;
    best = { unreachable: cause ?? 'not-in-passage', ceiling: f1 };
  }
  return best;
}

/** In UTF-16 units. Of a longer passage only some stretches are searched, each this far around a likely place. */
const SEARCHED = { whole: 5000, around: 200, places: 10 };

function searchNear(passage: PassageText, gold: ScoredText, places: Span[], scoring: Scoring): BestSpan {
  if (gold.words.length === 0) return { exact: true, f1: 1 };
  const { text } = passage;
  const stretches = text.length <= SEARCHED.whole ? [{ start: 0, end: text.length }] : around(passage, gold, places);
  const found = stretches.map(({ start, end }) =>
    bestSpanByScoring(text.slice(start, end), gold, scoring, LONGEST_ANSWER),
  );
  return { exact: found.some(({ exact }) => exact), f1: Math.max(0, ...found.map(({ f1 }) => f1)) };
}

/** Around the gold's places, or else around those of its rarest words. */
function around(passage: PassageText, gold: ScoredText, places: Span[]): Span[] {
  const ofWords = (): Span[] =>
    letterRuns(gold.text)
      .slice(0, SEARCHED.places)
      .map(({ start, end }) => passage.find(gold.text.slice(start, end)))
      .sort((a, b) => a.length - b.length)
      .flatMap((spans) => spans.slice(0, SEARCHED.places));
  const { text } = passage;
  const widened = (places.length > 0 ? places : ofWords()).slice(0, SEARCHED.places).map((place) => {
    let start = Math.max(0, place.start - SEARCHED.around);
    let end = Math.min(place.end + SEARCHED.around, start + SEARCHED.whole);
    while (start < place.start && splitsWord(text, start)) start++;
    while (end > place.end && splitsWord(text, end)) end--;
    return { start, end };
  });
  return mergeSpans(widened);
}

/** Kept for the passage's other questions. */
const searched = new WeakMap<PassageText, { scored: ScoredPassage; found: Map<string, BestSpan> }>();

function searchPassage(passage: PassageText, gold: ScoredText): BestSpan {
  if (!searched.has(passage))
    searched.set(passage, { scored: new ScoredPassage(passage.text, LONGEST_ANSWER), found: new Map() });
  const { scored, found } = searched.get(passage)!;
  if (!found.has(gold.normalized)) found.set(gold.normalized, bestSpan(scored, gold));
  return found.get(gold.normalized)!;
}
