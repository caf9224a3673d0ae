import { seededRandom } from '../random.ts';

/** Enough for a corrected p under 0.05 among the 190 pairs of 20 runs. */
const FLIPS = 2 ** 14;
/** Sums that are equal but for rounding count as equal. */
const TIE = 1e-9;

/** Hoeffding's bound on the two-sided p of a sum that is this many times its spread under sign flips. */
export const tailBound = (strength: number): number => 2 * Math.exp(-(strength ** 2) / 2);

/** Sign patterns over some units: all of them when there are few enough, else a seeded sample. */
export class SignFlips {
  readonly #exhaustive: boolean;
  readonly #count: number;
  /** For each group of eight units, one byte of signs per pattern. */
  readonly #signs: Uint8Array[];

  constructor(units: number, limit = FLIPS) {
    this.#exhaustive = 2 ** units <= limit;
    this.#count = Math.min(2 ** units, limit);
    const random = seededRandom('sign flips');
    this.#signs = Array.from({ length: Math.ceil(units / 8) }, (_, group) => {
      const bytes = new Uint8Array(this.#count);
      for (let i = 0; i < bytes.length; i++) bytes[i] = this.#exhaustive ? i >> (8 * group) : random() * 256;
      return bytes;
    });
  }

  /** The sum of the values under each pattern. */
  sums(values: Float64Array): Float64Array {
    const sums = new Float64Array(this.#count);
    const byByte = new Float64Array(256);
    this.#signs.forEach((bytes, group) => {
      const eight = values.subarray(8 * group, 8 * group + 8);
      if (eight.every((value) => value === 0)) return;
      byByte[0] = 0;
      for (let bit = 0; bit < 8; bit++) {
        const value = eight[bit] ?? 0;
        for (let byte = 0; byte < 1 << bit; byte++) {
          byByte[byte | (1 << bit)] = byByte[byte] - value;
          byByte[byte] += value;
        }
      }
      for (let i = 0; i < sums.length; i++) sums[i] += byByte[bytes[i]];
    });
    return sums;
  }

  /**
   * The two-sided p of an observed sum. A sample counts the observed pattern too, so it never gives 0. Beyond all that
   * it drew, `bound` takes over, or no difference could outlast a correction for a thousand comparisons.
   */
  p(observed: number, sums: Float64Array, bound = 1): number {
    const bar = Math.abs(observed) * (1 - TIE) - TIE;
    let asLarge = 0;
    for (let i = 0; i < sums.length; i++) if (Math.abs(sums[i]) >= bar) asLarge++;
    if (this.#exhaustive) return asLarge / sums.length;
    const sampled = (asLarge + 1) / (sums.length + 1);
    return asLarge === 0 ? Math.min(sampled, bound) : sampled;
  }
}
