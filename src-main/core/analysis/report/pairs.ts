import type { Metric, PairedDifference } from '../../../contract/report.ts';
import { mcnemar } from '../../../domain/statistics/mcnemar.ts';
import { holm, verdictOf } from '../../../domain/statistics/verdict.ts';
import type { Group, Values } from './group.ts';
import type { ScoredQuestions } from './scored.ts';

/** Two runs by their places in the selection. A difference is the second's score minus the first's. */
export type Pair = [a: number, b: number];

export type Contrast = [group: Group, a: Values, b: Values];
export type Tested = PairedDifference & { delta: number };

export const everyPair = (runs: number): Pair[] =>
  Array.from({ length: runs }).flatMap((_, a) => Array.from({ length: runs - a - 1 }, (_, i): Pair => [a, a + i + 1]));

/** Tests a family of differences, and corrects each for the others that can be tested. */
export function testFamily(family: Contrast[]): Tested[] {
  const differences = family.map(([group, a, b]) => group.difference(a, b));
  const tested = [...family.keys()].filter((index) => family[index][0].supportsIntervals);
  const corrected = new Map(holm(tested.map((index) => differences[index].p!)).map((p, rank) => [tested[rank], p]));
  return differences.map((difference, index) => {
    const [{ circular, sample }] = family[index];
    const correctedP = corrected.get(index) ?? null;
    const verdict = circular ? 'circular' : verdictOf(difference.delta, correctedP ?? 1, sample.passages);
    return { ...difference, signFlipP: difference.p, correctedP, verdict };
  });
}

export function testPairs({ all, runs }: ScoredQuestions, pairs: Pair[], metric: Metric): Tested[] {
  const results = testFamily(pairs.map(([a, b]) => [all, runs[a][metric], runs[b][metric]]));
  if (metric !== 'em' || all.circular) return results;
  return pairs.map(([a, b], index) => ({ ...results[index], p: mcnemar(...countChanges(runs[a].em, runs[b].em)) }));
}

/** As in the query term `better`: scores that differ only by rounding are equal. */
const ROUNDING = 1e-9;

/** On how many questions the second run scores higher, and lower. */
export function countChanges(a: Values, b: Values): [higher: number, lower: number] {
  let higher = 0;
  let lower = 0;
  for (let question = 0; question < a.length; question++) {
    const change = b[question] - a[question];
    higher += +(change > ROUNDING);
    lower += +(change < -ROUNDING);
  }
  return [higher, lower];
}
