import { seededRandom } from '../random.ts';
import { minus, total, unitsOf } from './bundles.ts';
import { SignFlips } from './flips.ts';
import { interval, type Interval } from './interval.ts';

export interface Estimate extends Interval {
  value: number;
}

export interface Difference extends Interval {
  /** The second minus the first. */
  delta: number;
  /** Of the sign-flip test; two-sided and uncorrected. */
  p: number;
}

/** For each passage, the sum of its questions' scores, each from 0 to 1. */
export type Sums = ArrayLike<number>;

/** Large samples get fewer draws: their intervals are narrow, and so is the error of their ends. */
const DRAWS = { most: 10_000, fewest: 2000, picks: 1_000_000 };

/**
 * The passages behind some scores, with one seeded set of resamples and sign flips that all scores share.
 * So differences are paired, and no figure depends on which other runs are looked at. Results are in percent.
 */
export class PassageSample {
  readonly passages: number;
  readonly questions: number;
  readonly units: number;
  readonly #unitOf: Uint16Array;
  readonly #sizes: Float64Array;
  readonly #seed: string;
  readonly #drawCount: number;
  readonly #draws = new WeakMap<Sums, Float64Array>();
  readonly #flipped = new WeakMap<Sums, Float64Array>();
  #resamples?: { picks: Uint8Array; sizes: Float64Array };
  #flips?: SignFlips;

  /** Takes each passage's number of scored questions, all above 0. Samples whose draws are combined need different seeds. */
  constructor(questions: ArrayLike<number>, { seed = '', draws = 0 } = {}) {
    this.passages = questions.length;
    ({ units: this.units, unitOf: this.#unitOf } = unitsOf(this.passages));
    this.#sizes = this.#byUnit(questions);
    this.questions = total(this.#sizes);
    this.#seed = seed;
    this.#drawCount = draws || Math.max(DRAWS.fewest, Math.min(DRAWS.most, Math.round(DRAWS.picks / this.units)));
  }

  mean(sums: Sums): number {
    return (100 * total(this.#byUnit(sums))) / this.questions;
  }

  score(sums: Sums): Estimate {
    const value = this.mean(sums);
    return { value, ...interval(value, this.draws(sums), this.units, 0) };
  }

  difference(a: Sums, b: Sums): Difference {
    const observed = total(minus(this.#byUnit(b), this.#byUnit(a)));
    const delta = (100 * observed) / this.questions;
    const flips = (this.#flips ??= new SignFlips(this.units));
    const flipped = (sums: Sums): Float64Array => remember(this.#flipped, sums, () => flips.sums(this.#byUnit(sums)));
    return {
      delta,
      ...interval(delta, minus(this.draws(b), this.draws(a)), this.units),
      p: flips.p(observed, minus(flipped(b), flipped(a))),
    };
  }

  /** The mean score in each resample of the passages. */
  draws(sums: Sums): Float64Array {
    return remember(this.#draws, sums, () => {
      const { picks, sizes } = (this.#resamples ??= this.#resample());
      return weigh(picks, this.#byUnit(sums)).map((sum, draw) => (100 * sum) / sizes[draw]);
    });
  }

  #byUnit(values: ArrayLike<number>): Float64Array {
    const sums = new Float64Array(this.units);
    for (let passage = 0; passage < this.passages; passage++) sums[this.#unitOf[passage]] += values[passage];
    return sums;
  }

  /** How often each unit is picked in each draw, and how many questions that makes. */
  #resample(): { picks: Uint8Array; sizes: Float64Array } {
    const { units } = this;
    const random = seededRandom('bootstrap', this.#seed);
    const picks = new Uint8Array(this.#drawCount * units);
    for (let row = 0; row < picks.length; row += units) {
      for (let pick = 0; pick < units; pick++) picks[row + Math.floor(random() * units)]++;
    }
    return { picks, sizes: weigh(picks, this.#sizes) };
  }
}

function weigh(picks: Uint8Array, values: Float64Array): Float64Array {
  const units = values.length;
  const sums = new Float64Array(picks.length / units);
  for (let draw = 0, row = 0; draw < sums.length; draw++, row += units) {
    let sum = 0;
    for (let unit = 0; unit < units; unit++) sum += picks[row + unit] * values[unit];
    sums[draw] = sum;
  }
  return sums;
}

function remember(known: WeakMap<Sums, Float64Array>, sums: Sums, compute: () => Float64Array): Float64Array {
  const value = known.get(sums) ?? compute();
  known.set(sums, value);
  return value;
}
