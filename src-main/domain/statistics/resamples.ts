import { seededRandom } from '../random.ts';

/** Large samples get fewer draws: their intervals are narrow, and so is the error of their ends. */
const MOST = { draws: 10_000, picks: 2 ** 20 };

/** Seeded draws of some units with replacement. */
export class Resamples {
  readonly #count: number;
  /** For each draw, how often each unit is picked. */
  readonly #picks: Uint8Array;

  constructor(units: number) {
    this.#count = Math.min(MOST.draws, 4 * Math.floor(MOST.picks / units / 4));
    const picks = (this.#picks = new Uint8Array(this.#count * units));
    const random = seededRandom('bootstrap');
    for (let row = 0; row < picks.length; row += units) {
      for (let pick = 0; pick < units; pick++) picks[row + Math.floor(random() * units)]++;
    }
  }

  /** The sum of the values in each draw. Four draws at a time, so that no addition waits for the one before. */
  sums(values: Float64Array): Float64Array {
    const picks = this.#picks;
    const units = values.length;
    const sums = new Float64Array(this.#count);
    for (let draw = 0; draw < sums.length; draw += 4) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let unit = 0, at = draw * units; unit < units; unit++, at++) {
        const value = values[unit];
        a += picks[at] * value;
        b += picks[at + units] * value;
        c += picks[at + 2 * units] * value;
        d += picks[at + 3 * units] * value;
      }
      sums[draw] = a;
      sums[draw + 1] = b;
      sums[draw + 2] = c;
      sums[draw + 3] = d;
    }
    return sums;
  }
}
