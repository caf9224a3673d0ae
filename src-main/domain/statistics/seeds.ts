/** The difference between two set-ups, when both the seeds and the passages could have been others. */
import { total } from './bundles.ts';
import { NO_INTERVAL, studentQuantile } from './interval.ts';
import { PassageSample, type Difference, type Sums } from './sample.ts';

export interface Spread {
  mean: number;
  /** The standard deviation over seeds; null with one seed. */
  sd: number | null;
}

export function spreadOf(values: number[]): Spread {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, sd: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null };
}

/**
 * The second set-up's mean score minus the first's, in percent. `questions` holds each passage's number of scored
 * questions; `a` and `b` hold, for each seed, each passage's summed score.
 *
 * Seeds and passages are crossed random effects. Resampling three seeds would understate their noise, so the two
 * variances are added and read against Student's t, with Satterthwaite's degrees of freedom.
 */
export function seedDifference(questions: ArrayLike<number>, a: Sums[], b: Sums[]): Difference {
  if (a.length === 1 && b.length === 1) return new PassageSample(questions).difference(a[0], b[0]);
  const sizes = Float64Array.from(questions);
  const [first, second] = [a, b].map((seeds) => summarise(sizes, seeds));
  const differences = second.sums.map((sum, passage) => sum - first.sums[passage]);
  const delta = percent(sizes, differences);
  if (sizes.length < 2) return { delta, ...NO_INTERVAL, p: 1 };

  const overPassages = passageVariance(sizes, differences);
  const overSeeds = first.overSeeds + second.overSeeds;
  // Answers that flip from seed to seed show in both variances, and must count once.
  const variance = Math.max(overPassages + overSeeds - first.inBoth - second.inBoth, overPassages, overSeeds);
  if (variance < 1e-18) return { delta, low: delta, high: delta, p: Math.abs(delta) < 1e-9 ? 1 : 0 };

  const uncertainty = overPassages ** 2 / (sizes.length - 1) + first.uncertainty + second.uncertainty;
  const freedom = Math.max(1, Math.floor(variance ** 2 / uncertainty));
  const margin = studentQuantile(freedom) * Math.sqrt(variance);
  return {
    delta,
    low: Math.max(-100, delta - margin),
    high: Math.min(100, delta + margin),
    p: studentTails(delta / Math.sqrt(variance), freedom),
  };
}

interface Summary {
  /** Each passage's sum, averaged over the seeds. */
  sums: Float64Array;
  /** The variance of the mean score over seeds. */
  overSeeds: number;
  /** The part of it that comes from seeds disagreeing on single passages. */
  inBoth: number;
  /** Its term in Satterthwaite's denominator. */
  uncertainty: number;
}

function summarise(sizes: Float64Array, seeds: Sums[]): Summary {
  const count = seeds.length;
  const sums = sizes.map((_, passage) => seeds.reduce((sum, seed) => sum + seed[passage], 0) / count);
  if (count === 1) return { sums, overSeeds: 0, inBoth: 0, uncertainty: 0 };
  const deviations = seeds.map((seed) => sums.map((mean, passage) => seed[passage] - mean));
  const varianceOfMean = (square: (deviation: Float64Array) => number): number =>
    total(Float64Array.from(deviations, square)) / (count - 1) / count;
  const overSeeds = varianceOfMean((deviation) => percent(sizes, deviation) ** 2);
  const inBoth = varianceOfMean((deviation) => passageVariance(sizes, deviation));
  return { sums, overSeeds, inBoth, uncertainty: overSeeds ** 2 / (count - 1) };
}

const percent = (sizes: Float64Array, sums: Float64Array): number => (100 * total(sums)) / total(sizes);

/** The variance of a mean over questions, when whole passages are what is sampled. */
function passageVariance(sizes: Float64Array, sums: Float64Array): number {
  const questions = total(sizes);
  const mean = total(sums) / questions;
  const squares = total(sums.map((sum, passage) => (sum - mean * sizes[passage]) ** 2));
  return ((100 / questions) ** 2 * squares * sizes.length) / (sizes.length - 1);
}

/** The two-sided tail of Student's t, by its finite series for whole degrees of freedom. */
export function studentTails(t: number, freedom: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(freedom));
  const odd = freedom % 2;
  let series = 0;
  for (let power = odd, term = Math.cos(angle) ** odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  const inside = odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
  return Math.max(0, 1 - inside);
}
