import { expect, test } from 'vitest';
import { seededRandom } from '../../../src-main/domain/random.ts';
import { amongFor, judgeFamily } from '../../../src-main/domain/statistics/family.ts';
import { PassageSample } from '../../../src-main/domain/statistics/sample.ts';

const testOf = (p, more = {}) => ({ delta: 3, p, passages: 50, checkpointsTried: [0, 0], ...more });

test('what cannot be tested costs the others nothing', () => {
  expect(judgeFamily([testOf(0.04), testOf(0.001, { passages: 9 }), testOf(null)])).toEqual([
    { correctedP: 0.04, verdict: 'gain' },
    { correctedP: null, verdict: 'too-few' },
    { correctedP: null, verdict: 'circular' },
  ]);
});

test('the checkpoints tried count against the side that was picked, and only when it wins', () => {
  const judged = (delta, checkpointsTried) => judgeFamily([testOf(0.02, { delta, checkpointsTried })])[0];
  expect(judged(3, [0, 5])).toEqual({ correctedP: 0.1, verdict: 'noise' });
  expect(judged(-3, [5, 0])).toEqual({ correctedP: 0.1, verdict: 'noise' });
  expect(judged(-3, [0, 5])).toEqual({ correctedP: 0.02, verdict: 'loss' });
});

test('the best of ten checkpoints that are no better is seldom a gain', () => {
  const random = seededRandom('picked');
  const sample = new PassageSample(Array(60).fill(1));
  const scores = () => Array.from({ length: 60 }, () => Number(random() < 0.5));
  const alarms = { ignored: 0, allowedFor: 0 };
  for (let trial = 0; trial < 300; trial++) {
    const best = Array.from({ length: 10 }, scores).reduce((a, b) => (sample.mean(b) > sample.mean(a) ? b : a));
    const difference = sample.difference(scores(), best);
    const isGain = (tried) =>
      judgeFamily([testOf(0, { ...difference, checkpointsTried: [0, tried] })])[0].verdict === 'gain';
    alarms.ignored += isGain(0);
    alarms.allowedFor += isGain(10);
  }
  expect(alarms.ignored).toBeGreaterThan(15);
  expect(alarms.allowedFor).toBeLessThan(8);
});

test('a large gain outlasts a correction for a million picks', () => {
  const sample = new PassageSample(Array(100).fill(1));
  const difference = sample.difference(Array(100).fill(0), Array(100).fill(1));
  expect(difference.p).toBeGreaterThanOrEqual(2 ** -99);
  expect(judgeFamily([testOf(0, { ...difference, checkpointsTried: [0, 1e6] })])[0].verdict).toBe('gain');
});

test('a member keeps its verdict in a view of its own', () => {
  const random = seededRandom('families');
  for (let trial = 0; trial < 500; trial++) {
    const among = 1 + Math.floor(3 * random());
    const family = Array.from({ length: 6 }, () =>
      testOf(0.1 * random() ** 3, { checkpointsTried: [0, Math.floor(3 * random())] }),
    );
    for (const [index, judgement] of judgeFamily(family, among).entries()) {
      const carried = amongFor([{ ...family[index], ...judgement }], among * family.length);
      expect(judgeFamily([family[index]], carried)[0].verdict).toBe(judgement.verdict);
    }
  }
});
