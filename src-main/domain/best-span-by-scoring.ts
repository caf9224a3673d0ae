/**
 * The best F1 that a short span gets against a gold, under any rules and in any script. It scores span after span,
 * where `best-span.ts` knows SQuAD's rules well enough to count.
 */
import type { BestSpan } from './best-span.ts';
import { scoredText, scoredTokens, sharedF1, sharedTokens, type ScoredText } from './metrics.ts';
import { forEachToken } from './scored-passage.ts';
import type { Scoring, Span } from './types.ts';
import { letterRuns } from './words.ts';

/** What lies between two places at which an answer may start or end. */
export interface Piece extends Span {
  /** The number of its word or punctuation mark. Where words are not spaced, one has several pieces. */
  token: number;
}

export function piecesOf(text: string): Piece[] {
  const words = letterRuns(text);
  const pieces: Piece[] = [];
  let word = 0;
  let token = -1;
  forEachToken(text, { start: 0, end: text.length }, (start, end) => {
    while (word < words.length && words[word].end <= start) word++;
    if (word === words.length || start <= words[word].start) token++;
    pieces.push({ start, end, token });
  });
  return pieces;
}

export function bestSpanByScoring(text: string, gold: ScoredText, scoring: Scoring, mostTokens: number): BestSpan {
  const letters = gold.words.join('');
  // The best span starts and ends with something of the gold, since anything else can be trimmed to its gain.
  const hits = piecesOf(text).filter(({ start, end }) => {
    const piece = text.slice(start, end);
    // For JSQuAD a full stop counts only when something follows it.
    const tokens = scoredTokens(piece, scoring).concat(text[start - 1] === '。' ? '。' : []);
    return [piece.toLowerCase(), ...tokens].some((token) => letters.includes(token));
  });
  const inGold = gold.words.length;
  let best = 0;
  let reached = 0;
  for (const [first, { start, token }] of hits.entries()) {
    while (reached + 1 < hits.length && hits[reached + 1].token < token + mostTokens) reached++;
    for (let last = reached; last >= first; last--) {
      const span = scoredText(text.slice(start, hits[last].end), scoring);
      if (span.normalized === gold.normalized) return { exact: true, f1: 1 };
      const shared = sharedTokens(span.words, gold.words, scoring);
      best = Math.max(best, sharedF1(shared, span.words.length, inGold));
      // A shorter span shares no more, but for the word that it cuts.
      const most = Math.min(shared + 1, inGold);
      if (most < inGold && sharedF1(most, most, inGold) <= best) break;
    }
  }
  return { exact: false, f1: best };
}
