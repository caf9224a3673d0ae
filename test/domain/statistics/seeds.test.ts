import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src-main/domain/random.ts';
import { studentQuantile } from '../../../src-main/domain/statistics/interval.ts';
import { PassageSample } from '../../../src-main/domain/statistics/sample.ts';
import { seedDifference, spreadOf, studentTails } from '../../../src-main/domain/statistics/seeds.ts';

const PASSAGES = 80;

/** Two set-ups that are `gain` apart in truth, with noise from seeds, from passages and from both at once. */
function simulate(random, { seeds, gain = 0, bySeed, byPassage, byBoth }) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const sizes = Array.from({ length: PASSAGES }, () => 1 + Math.floor(random() * 4));
  const setUp = (level) => {
    const passages = sizes.map(() => level + byPassage * normal());
    return Array.from({ length: seeds }, () => {
      const luck = bySeed * normal();
      return sizes.map((size, passage) => size * (passages[passage] + luck + byBoth * normal()));
    });
  };
  return seedDifference(sizes, setUp(0.5), setUp(0.5 + gain));
}

describe('the interval over seeds and passages', () => {
  test.each([
    ['seeds', { seeds: 3, bySeed: 0.03, byPassage: 0.02, byBoth: 0.02 }],
    ['passages', { seeds: 3, bySeed: 0.001, byPassage: 0.15, byBoth: 0.02 }],
    ['answers that flip', { seeds: 3, bySeed: 0, byPassage: 0, byBoth: 0.15 }],
    ['everything', { seeds: 3, bySeed: 0.02, byPassage: 0.1, byBoth: 0.1 }],
    ['everything, with eight seeds', { seeds: 8, bySeed: 0.02, byPassage: 0.1, byBoth: 0.1 }],
  ])('holds the truth about 95 times in 100 when the noise comes from %s', (name, noise) => {
    const random = seededRandom(name);
    const trials = Array.from({ length: 1000 }, () => simulate(random, { ...noise, gain: 0.02 }));
    const coverage = trials.filter(({ low, high }) => low <= 2 && 2 <= high).length / trials.length;
    expect(coverage).toBeGreaterThan(0.925);
    expect(coverage).toBeLessThan(0.99);
    for (const { low, high, p } of trials) expect(p < 0.05).toBe(low > 0 || high < 0);
  });

  test('a gain on every passage is no gain when other seeds undo it', () => {
    const sizes = Array(50).fill(1);
    const at = (level) => sizes.map(() => level);
    const { delta, low } = seedDifference(sizes, [at(0.4), at(0.5), at(0.6)], [at(0.45), at(0.55), at(0.65)]);
    expect(delta).toBeCloseTo(5);
    expect(low).toBeCloseTo(5 - studentQuantile(4) * Math.sqrt(200 / 3), 0);
  });

  test('with one seed each it is the interval of the report', () => {
    const random = seededRandom('one');
    const sizes = Array(30).fill(1);
    const a = sizes.map(random);
    const b = sizes.map(random);
    expect(seedDifference(sizes, [a], [b])).toEqual(new PassageSample(sizes).difference(a, b));
  });

  test('equal set-ups differ by nothing', () => {
    const sums = [1, 0, 2];
    expect(seedDifference([1, 1, 2], [sums], [sums, sums])).toEqual({ delta: 0, low: 0, high: 0, p: 1 });
  });
});

test.each([1, 2, 3, 4, 7, 30, 501])("Student's tails meet its quantile at %i degrees of freedom", (freedom) => {
  expect(studentTails(studentQuantile(freedom), freedom)).toBeCloseTo(0.05, 4);
});

test('spread is the sample standard deviation, and unknown with one seed', () => {
  expect(spreadOf([1, 2, 3])).toEqual({ mean: 2, sd: 1 });
  expect(spreadOf([4])).toEqual({ mean: 4, sd: null });
});
