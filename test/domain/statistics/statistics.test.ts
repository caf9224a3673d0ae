import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src-main/domain/random.ts';
import { studentQuantile, widening } from '../../../src-main/domain/statistics/interval.ts';
import { mcnemar } from '../../../src-main/domain/statistics/mcnemar.ts';
import { PassageSample } from '../../../src-main/domain/statistics/sample.ts';
import { searchSlices } from '../../../src-main/domain/statistics/search.ts';
import { holm, verdictOf } from '../../../src-main/domain/statistics/verdict.ts';
import scipy from './scipy.json' with { type: 'json' };

describe('against SciPy (build/reference/scipy_values.py)', () => {
  test.each(scipy.mcnemar)('McNemar for %i against %i', (a, b, p) => {
    expect(mcnemar(a, b) / p).toBeCloseTo(1, 9);
    expect(mcnemar(b, a)).toBe(mcnemar(a, b));
  });

  test.each(scipy.student)("Student's t with %i degrees of freedom", (freedom, t) => {
    expect(studentQuantile(freedom)).toBeCloseTo(t, 3);
  });

  test.each(scipy.samples)('intervals and p on $questions.length passages', ({ questions, a, b, ...expected }) => {
    const sample = new PassageSample(questions);
    const score = sample.score(a);
    const difference = sample.difference(a, b);
    for (const [centre, ours, theirs] of [
      [score.value, score, expected.score],
      [difference.delta, difference, expected.difference],
    ]) {
      const [low, high] = theirs.map((end) => centre + widening(questions.length) * (end - centre));
      expect(Math.abs(ours.low - low) / (high - low)).toBeLessThan(0.03);
      expect(Math.abs(ours.high - high) / (high - low)).toBeLessThan(0.03);
    }
    const samplingError = Math.sqrt((expected.p * (1 - expected.p)) / 2 ** 14);
    expect(Math.abs(difference.p - expected.p)).toBeLessThan(questions.length <= 14 ? 1e-12 : 4 * samplingError);
  });
});

/** Two runs that are equal but for `gain`. Each suits some passages better, so questions are not independent. */
function simulate(passages, random, gain = 0) {
  const questions = Array.from({ length: passages }, () => 2 + Math.floor(random() * 11));
  const ease = questions.map(() => 0.35 + 0.3 * random());
  const run = (lift) =>
    questions.map((count, passage) => {
      const chance = ease[passage] + 0.6 * (random() - 0.5) + lift;
      return Array.from({ length: count }, () => Number(random() < chance));
    });
  const answers = [run(0), run(gain)];
  const [a, b] = answers.map((byPassage) => byPassage.map((rights) => rights.reduce((sum, right) => sum + right)));
  return { questions, a, b, answers: answers.map((byPassage) => byPassage.flat()) };
}

describe('on simulated equal runs', () => {
  test.each([
    [18, 600],
    [250, 300],
  ])('%i passages raise a false alarm once in twenty, where McNemar raises more', (passages, trials) => {
    const random = seededRandom('equal runs', passages);
    const alarms = { verdict: 0, interval: 0, mcnemar: 0 };
    for (let trial = 0; trial < trials; trial++) {
      const { questions, a, b, answers } = simulate(passages, random);
      const { delta, low, high, p } = new PassageSample(questions).difference(a, b);
      const only = (one, other) => one.filter((right, question) => right > other[question]).length;
      alarms.verdict += (verdictOf(delta, p, passages) !== 'noise') / trials;
      alarms.interval += (low > 0 || high < 0) / trials;
      alarms.mcnemar += (mcnemar(only(answers[0], answers[1]), only(answers[1], answers[0])) <= 0.05) / trials;
    }
    const margin = 2.5 * Math.sqrt((0.05 * 0.95) / trials);
    expect(Math.abs(alarms.verdict - 0.05)).toBeLessThan(margin);
    expect(Math.abs(alarms.interval - 0.05)).toBeLessThan(margin);
    expect(alarms.mcnemar).toBeGreaterThan(0.05 + margin);
  });

  test('a search of 30 slices raises a false alarm in about 5% of searches, and finds a planted loss', () => {
    const random = seededRandom('search');
    const search = (loss) => {
      const { a, b } = simulate(80, random);
      const slices = Array.from({ length: 30 }, () => Float64Array.from(a, (x, i) => (random() < 0.4 ? b[i] - x : 0)));
      slices[7] = slices[7].map((difference) => difference && difference - loss);
      return searchSlices(slices).flatMap(({ p }, slice) => (p <= 0.05 ? [slice] : []));
    };
    const alarms = Array.from({ length: 200 }, () => search(0)).filter((found) => found.length > 0).length;
    expect(alarms).toBeGreaterThan(2);
    expect(alarms).toBeLessThan(19);
    expect(search(4)).toContain(7);
  });
});

test('bundled passages give the interval that theory gives, and find a small gain', () => {
  const { questions, a, b } = simulate(6000, seededRandom('large'), 0.03);
  const sample = new PassageSample(questions);
  const { delta, low, high, p } = sample.difference(a, b);
  const residuals = questions.map((count, i) => 100 * (b[i] - a[i]) - delta * count);
  const width = (2 * 1.96 * Math.hypot(...residuals)) / sample.questions;
  expect(Math.abs((high - low) / width - 1)).toBeLessThan(0.08);
  expect(verdictOf(delta, p, sample.passages)).toBe('gain');
});

test('results are repeatable, and mirror when the runs change places', () => {
  const { questions, a, b } = simulate(40, seededRandom('mirror'));
  const forward = new PassageSample(questions).difference(a, b);
  const backward = new PassageSample(questions).difference(b, a);
  expect(backward.p).toBe(forward.p);
  expect(backward.low).toBeCloseTo(-forward.high, 9);
  expect(new PassageSample(questions).difference(a, [...a])).toEqual({ delta: 0, low: 0, high: 0, p: 1 });
});

test('one passage gives no interval, and under ten no verdict', () => {
  expect(new PassageSample([4]).score([1])).toEqual({ value: 25, low: null, high: null });
  expect(verdictOf(30, 0.004, 9)).toBe('too-few');
  expect(verdictOf(-30, 0.004, 10)).toBe('loss');
});

test("Holm's correction steps down and keeps the order", () => {
  expect(holm([0.04, 0.01, 0.03, 0.005, 0.6])).toEqual(
    [0.09, 0.04, 0.09, 0.025, 0.6].map((p) => expect.closeTo(p, 12)),
  );
});
