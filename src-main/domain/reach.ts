/**
 * Whether a decoder that returns a run of whole tokens can score EM 1 on a question. Tokens here are words and
 * punctuation marks, as BERT splits text before it cuts word pieces, so the answer holds for no model in particular.
 */
import { goldSpans, type Gold } from './explain.ts';
import { isWordCharacter, splitsWord, type PassageText } from './locate.ts';
import { normalizeAnswer, scoredGolds, scoredWords, wordF1, type ScoredText } from './metrics.ts';
import type { Span } from './types.ts';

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

const REACHABLE: Reach = { unreachable: null, ceiling: 1 };

/** The tokens that the span touches, whole. */
function tokensOf(text: string, span: Span): Span[] {
  const tokens: Span[] = [];
  let start = span.start;
  while (splitsWord(text, start)) start--;
  while (start < span.end) {
    let end = start + (text.codePointAt(start)! > 0xffff ? 2 : 1);
    while (splitsWord(text, end)) end++;
    if (isWordCharacter(text, start) || text[start].trim() !== '') tokens.push({ start, end });
    start = end;
  }
  return tokens;
}

const isWhole = (text: string, { start, end }: Span): boolean => !splitsWord(text, start) && !splitsWord(text, end);

export function goldReach(passage: PassageText, gold: Gold): Reach {
  if (gold.state !== 'answered') return REACHABLE;
  const { text } = passage;
  const fits = (span: Span): boolean =>
    span.end - span.start <= LONGEST_ANSWER || tokensOf(text, span).length <= LONGEST_ANSWER;
  const isPlain = (span: Span): boolean =>
    gold.answers.includes(text.slice(span.start, span.end)) && isWhole(text, span) && fits(span);
  if (gold.spans.some(isPlain)) return REACHABLE;

  let best: Reach = { unreachable: 'not-in-passage', ceiling: -1 };
  for (const accepted of scoredGolds(gold, 'squad2')) {
    const spans = [...goldSpans(passage, gold, accepted), ...passage.find(accepted.text)];
    const spells = ({ start, end }: Span): boolean => normalizeAnswer(text.slice(start, end)) === accepted.normalized;
    if (spans.some((span) => isWhole(text, span) && spells(span) && fits(span))) return REACHABLE;
    const { exact, f1 } = bestSpan(passage, accepted);
    if (exact) return REACHABLE;
    if (f1 <= best.ceiling) continue;
    const cause = !spans.every(fits) ? 'too-long' : spans.some((span) => !isWhole(text, span)) ? 'inside-token' : null;
    best = { unreachable: cause ?? 'not-in-passage', ceiling: f1 };
  }
  return best;
}

/** Each token of a passage with what the scorer makes of it, kept for the passage's other questions. */
const tokenised = new WeakMap<PassageText, { tokens: Span[]; pieces: string[] }>();

/** Searches the runs of tokens that start and end with a word of the gold: any other can be trimmed to its gain. */
function bestSpan(passage: PassageText, gold: ScoredText): { exact: boolean; f1: number } {
  if (gold.words.length === 0) return { exact: true, f1: 1 };
  const { text } = passage;
  if (!tokenised.has(passage)) {
    const tokens = tokensOf(text, { start: 0, end: text.length });
    tokenised.set(passage, {
      tokens,
      pieces: tokens.map(({ start, end }) => scoredWords(text.slice(start, end)).join('')),
    });
  }
  const { tokens, pieces } = tokenised.get(passage)!;
  // The scorer joins "well-known" into one word, so a token may be only the start or the end of a gold word.
  const opens = pieces.map((piece) => piece !== '' && gold.words.some((word) => word.startsWith(piece)));
  const closes = pieces.map((piece) => piece !== '' && gold.words.some((word) => word.endsWith(piece)));
  let f1 = 0;
  for (const [first, { start }] of tokens.entries()) {
    if (!opens[first]) continue;
    for (let last = Math.min(tokens.length, first + LONGEST_ANSWER) - 1; last >= first; last--) {
      if (!closes[last]) continue;
      // A shorter span has no more words than tokens, which bounds its recall.
      const count = last - first + 1;
      if (count < gold.words.length && (2 * count) / (count + gold.words.length) <= f1) break;
      const words = scoredWords(text.slice(start, tokens[last].end));
      const score = wordF1(words, gold.words, 'squad1');
      if (score === 1 && words.join(' ') === gold.normalized) return { exact: true, f1: 1 };
      f1 = Math.max(f1, score);
    }
  }
  return { exact: false, f1 };
}
