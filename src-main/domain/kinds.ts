/** How an answer relates to a reference: the gold, or another run's answer. */
import type { Place } from './locate.ts';
import { holdsWords } from './words.ts';

/** From best to worst, as they are shown. */
export const KINDS = [
  'exact',
  'surface',
  'long',
  'short',
  'overlap',
  'same-sentence',
  'other-sentence',
  'not-in-passage',
  'missed',
  'spurious',
] as const;
export type Kind = (typeof KINDS)[number];

export const KIND_LABELS: Record<Kind, string> = {
  exact: 'Exact',
  surface: 'Article, case or punctuation',
  long: 'Too long',
  short: 'Too short',
  overlap: 'Overlapping',
  'same-sentence': 'Elsewhere in the sentence',
  'other-sentence': 'In another sentence',
  'not-in-passage': 'Not in the passage',
  missed: 'Missed answer',
  spurious: 'Answered the unanswerable',
};

/** The same kinds between two runs, where neither is right: the second run's answer against the first's. */
export const RELATION_LABELS: Record<Kind, string> = {
  ...KIND_LABELS,
  exact: 'Same',
  long: 'Longer',
  short: 'Shorter',
  missed: 'Only the first answers',
  spurious: 'Only the second answers',
};

export interface Located {
  /** Empty for "no answer". */
  text: string;
  normalized: string;
  place: Place | null;
}

const holdsSpan = (outer: Place | null, inner: Place | null): boolean =>
  !!outer &&
  !!inner &&
  outer.start <= inner.start &&
  outer.end >= inner.end &&
  outer.end - outer.start > inner.end - inner.start;

/** The first kind that fits. `relationSql` in the store says the same in SQL, and a test holds them together. */
export function relate(reference: Located, answer: Located): Kind {
  if (answer.text === reference.text) return 'exact';
  if (answer.text === '') return 'missed';
  if (reference.text === '') return 'spurious';
  if (answer.normalized === reference.normalized) return 'surface';
  const here = answer.place;
  const there = reference.place;
  if (holdsWords(answer.normalized, reference.normalized) || holdsSpan(here, there)) return 'long';
  if (holdsWords(reference.normalized, answer.normalized) || holdsSpan(there, here)) return 'short';
  if (!here || !there) return 'not-in-passage';
  if (here.start < there.end && there.start < here.end) return 'overlap';
  const shareSentence = here.firstSentence <= there.lastSentence && there.firstSentence <= here.lastSentence;
  return shareSentence ? 'same-sentence' : 'other-sentence';
}
