import { describe, expect, test } from 'vitest';
import { projectGain } from '../../../src-main/domain/statistics/projection.ts';
import { CURVES, simulateCurves } from '../../support/curves.ts';

describe('in simulated curves', () => {
  const runs = 150;
  const small = { labels: 400, more: 200, runs };

  test.each(Object.keys(CURVES))('the intervals hold the truth: %s', (name) => {
    const { projectionHeld, pointsHeld, gainsHeld, wrong } = simulateCurves({ ...small, curve: CURVES[name] });
    expect(projectionHeld).toBeGreaterThan(0.93);
    expect(Math.min(pointsHeld, gainsHeld)).toBeGreaterThan(0.9);
    expect(wrong).toBeLessThan(0.07);
  });

  test('a steep curve is often told, a faint one is not, and one with many labels gains little', () => {
    expect(simulateCurves({ ...small, curve: CURVES.steep }).helps).toBeGreaterThan(0.4);
    expect(simulateCurves({ ...small, curve: CURVES.faint }).cannotTell).toBeGreaterThan(0.7);
    expect(simulateCurves({ labels: 3000, more: 200, runs: 20, curve: CURVES.faint }).little).toBeGreaterThan(0.7);
  });
});

describe('without noise', () => {
  const sizesOf = (scores, passages = 60, seeds = 3) =>
    scores.map((score, at) => ({ labels: 50 * 2 ** at, seeds: Array(seeds).fill(Array(passages).fill(5 * score)) }));
  const project = (scores, { passages = 60, seeds = 3, more = 300 } = {}) =>
    projectGain(Array(passages).fill(5), sizesOf(scores, passages, seeds), 300, more);

  test('a doubling gains what the last ones did, between the other shapes', () => {
    const { value, low, high, outlook } = project([0.4, 0.5, 0.6]);
    expect([value, outlook]).toEqual([expect.closeTo(10), 'helps']);
    // The flattening shape gives 4.7 and the steep one 20.0, less and plus the least margin.
    expect([low, high]).toEqual([expect.closeTo(4.4, 0), expect.closeTo(21, 0)]);
  });

  test('a curve that has stopped rising is not said to help for its first rise', () => {
    expect(project([0.2, 0.6, 0.6])).toMatchObject({ outlook: 'may-level-off' });
  });

  test('answers that never changed prove little when they are few', () => {
    expect(project([0.5, 0.5, 0.5], { passages: 10 }).outlook).toBe('too-wide');
    expect(project([0.5, 0.5, 0.5], { passages: 400 }).outlook).toBe('little');
  });

  test.each([
    ['too-few', { passages: 9 }],
    ['one-seed', { seeds: 1 }],
    ['too-far', { more: 1400 }],
  ])('no interval is given: %s', (outlook, given) => {
    expect(project([0.4, 0.5, 0.6], given)).toMatchObject({ low: null, high: null, outlook });
  });
});
