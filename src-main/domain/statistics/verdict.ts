export const SIGNIFICANCE = 0.05;
export const MIN_PASSAGES = 10;

/**
 * `circular`: the slice was chosen by the runs' own output, so a test on it would prove nothing.
 * `trained-on`: a model behind one of the runs learnt from every question.
 * `length`: the difference would be real, but for the answers that may hold the gold only because they are long.
 */
export type Verdict = 'gain' | 'loss' | 'noise' | 'length' | 'too-few' | 'circular' | 'trained-on';

const WORDS: Record<Verdict, string> = {
  gain: 'a real gain',
  loss: 'a real loss',
  noise: 'could be noise',
  length: 'could come from answer length',
  'too-few': 'too few passages to tell',
  circular: 'no verdict on this slice',
  'trained-on': 'no verdict on training questions',
};

export const describeVerdict = (verdict: Verdict): string => WORDS[verdict];

export const isReal = (verdict: Verdict): boolean => verdict === 'gain' || verdict === 'loss';

/** Takes a p that is already corrected for the other comparisons. */
export function verdictOf(delta: number, p: number, passages: number): Verdict {
  if (passages < MIN_PASSAGES) return 'too-few';
  if (p > SIGNIFICANCE) return 'noise';
  return delta > 0 ? 'gain' : 'loss';
}

/** Holm's step-down correction; the results keep the order of the input. */
export function holm(ps: number[]): number[] {
  const corrected = [...ps];
  let highest = 0;
  [...ps.keys()]
    .sort((a, b) => ps[a] - ps[b])
    .forEach((index, rank) => {
      highest = Math.max(highest, Math.min(1, (ps.length - rank) * ps[index]));
      corrected[index] = highest;
    });
  return corrected;
}
