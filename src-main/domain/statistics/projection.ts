/** What more labels would gain, from the scores of trainings on fewer. */
import { mean, sum } from '../sum.ts';
import type { Interval } from './interval.ts';
import type { Sums } from './sample.ts';
import { seedDifference } from './seeds.ts';
import { MIN_PASSAGES } from './verdict.ts';

/** In F1. A gain that is surely smaller is not worth the labelling. */
export const WORTHWHILE = 1;
/** Times the largest training. No shape can be trusted further out. */
export const FURTHEST = 8;
export const LEAST_SIZES = 3;

/** One size of training. Every size has the same seeds, in the same order. */
export interface Size {
  labels: number;
  /** For each seed, each held-out passage's summed F1. */
  seeds: Sums[];
}

/** In points of F1. */
export interface Estimated extends Interval {
  value: number;
}

/** All but the first two mean "cannot tell", for that reason. */
export type Outlook = 'helps' | 'little' | 'too-wide' | 'may-level-off' | 'too-few' | 'one-seed' | 'too-far';

type Shape = (labels: number) => number;

/** A few noisy points cannot tell these apart, so the interval spans them all. */
const flattening: Shape = (labels) => -(labels ** -0.5);
const steady: Shape = Math.log;
const steep: Shape = Math.sqrt;

/** A one-sided 95% margin, as a share of the two-sided one. */
const ONE_SIDED = 1.645 / 1.96;
/** Where none of n questions changed, up to 3 in n may change among others. */
const UNSEEN_CHANGES = 3;

/** A weighted sum of the sizes' scores, taken within each seed, with its interval over seeds and passages. */
export function weighted(questions: number[], sizes: Size[], weights: number[]): Estimated {
  const seeds = sizes[0].seeds.map((_, seed) =>
    questions.map((_, passage) => sum(sizes.map((size, at) => weights[at] * size.seeds[seed][passage]))),
  );
  const { delta: value, low, high } = seedDifference(questions, [questions.map(() => 0)], seeds);
  if (low === null || high === null) return { value, low, high };
  const scale = sum(weights.filter((weight) => weight > 0));
  const least = (100 * scale * UNSEEN_CHANGES) / sum(questions);
  return { value, low: Math.min(low, value - least), high: Math.max(high, value + least) };
}

/** The weights that give the least-squares slope of the scores against the shape. */
function slopeWeights(sizes: Size[], shape: Shape): number[] {
  const xs = sizes.map(({ labels }) => shape(labels));
  const centre = mean(xs);
  const squares = sum(xs.map((x) => (x - centre) ** 2));
  return xs.map((x) => (x - centre) / squares);
}

/** From `labels` to `more` more. `questions` has each passage's number; `sizes` rise, and are at least two. */
export function projectGain(
  questions: number[],
  sizes: Size[],
  labels: number,
  more: number,
): Estimated & { outlook: Outlook } {
  const along = (shape: Shape, used = sizes): Estimated => {
    const weights = slopeWeights(used, shape).map((weight) => weight * (shape(labels + more) - shape(labels)));
    return weighted(questions, used, weights);
  };
  const gains = [steady, flattening, steep].map((shape) => along(shape));
  const { value } = gains[0];
  const withheld = (outlook: Outlook): Estimated & { outlook: Outlook } => ({ value, low: null, high: null, outlook });
  if (questions.length < MIN_PASSAGES) return withheld('too-few');
  if (sizes[0].seeds.length < 2) return withheld('one-seed');
  if (labels + more > FURTHEST * sizes.at(-1)!.labels) return withheld('too-far');

  // A curve can stop rising altogether, and then only its last step shows it.
  const last = along(flattening, sizes.slice(-2));
  const lowOfAll = Math.min(...gains.map((gain) => gain.low!));
  const low = Math.min(lowOfAll, last.value - ONE_SIDED * (last.value - last.low!));
  const high = Math.max(...gains.map((gain) => gain.high!));
  if (high < WORTHWHILE) return { value, low, high, outlook: 'little' };
  return { value, low, high, outlook: low > 0 ? 'helps' : lowOfAll > 0 ? 'may-level-off' : 'too-wide' };
}
