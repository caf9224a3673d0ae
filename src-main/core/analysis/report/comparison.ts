import type { Comparison, Metric, PairedDifference } from '../../../contract/report.ts';
import { meanOf } from './agreement.ts';
import type { ComparedRuns } from './compared-runs.ts';
import { everyPair, testPairs } from './pairs.ts';

const NO_DIFFERENCE: PairedDifference = {
  delta: null,
  low: null,
  high: null,
  p: null,
  signFlipP: null,
  correctedP: null,
  verdict: 'too-few',
};

/** The main figures as data, for scripts. */
export function comparisonOf(compared: ComparedRuns): Comparison {
  const { dataset, names, agreement, scored } = compared;
  const { all } = scored;
  const pairs = everyPair(names.length);
  // An empty slice of a labelled dataset keeps the fields, so that a script finds the same shape.
  const metrics = all.size > 0 || dataset.unlabelled < dataset.questions ? scored.metrics : [];
  const tests = metrics.map((metric) => (all.size > 0 ? testPairs(scored, pairs, metric) : []));
  const byMetric = <Value>(of: (metric: Metric, index: number) => Value): Partial<Record<Metric, Value>> =>
    Object.fromEntries(metrics.map((metric, index) => [metric, of(metric, index)]));
  const byRun = <Value>(of: (run: number) => Value): Record<string, Value> =>
    Object.fromEntries(names.map((name, run) => [name, of(run)]));
  return {
    dataset: dataset.name,
    questions: agreement.questions,
    scored: all.size,
    passages: all.sample.passages,
    circular: all.circular,
    allDiffer: agreement.allDiffer,
    anyDiffer: agreement.anyDiffer,
    closeInLength: agreement.anyClose,
    meanLength: byRun((run) => meanOf(agreement.lengths.differ[run])),
    scores: byRun((run) => ({
      ...(all.size > 0 && byMetric((metric) => all.score(scored.runs[run][metric]))),
      pickedCheckpoint: compared.pickedCheckpoint(run),
    })),
    pairs: pairs.map(([a, b], pair) => ({
      a: names[a],
      b: names[b],
      differ: agreement.differ[a][b],
      closeInLength: agreement.close[a][b],
      ...byMetric((_, metric) => tests[metric][pair] ?? NO_DIFFERENCE),
    })),
  };
}
