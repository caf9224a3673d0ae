import type { Comparison, Metric, PairedDifference } from '../../../contract/report.ts';
import { meanOf, everyPair } from './agreement.ts';
import type { ComparedRuns } from './compared-runs.ts';
import { mcnemarOf, testPairs } from './pairs.ts';

const NO_DIFFERENCE = { delta: null, low: null, high: null, p: null, signFlipP: null, correctedP: null };

/** The main figures as data, for scripts. */
export function comparisonOf(compared: ComparedRuns): Comparison {
  const { dataset, names, runs, agreement, unseen } = compared;
  const { scored } = unseen;
  const { all } = scored;
  const pairs = everyPair(names.length);
  // An empty slice of a labelled dataset keeps the fields, so that a script finds the same shape.
  const metrics =
    all.size > 0 || compared.isAllTrainedOn || dataset.unlabelled < dataset.questions ? scored.metrics : [];
  const tests = metrics.map((metric) => (all.size > 0 ? testPairs(unseen, pairs, metric) : []));
  const difference = (metric: Metric, index: number, pair: number): PairedDifference => {
    if (all.size === 0) return { ...NO_DIFFERENCE, verdict: compared.isAllTrainedOn ? 'trained-on' : 'too-few' };
    const { passages: _passages, checkpointsTried: _tried, ...test } = tests[index][pair];
    return metric === 'em' ? { ...test, p: mcnemarOf(scored, pairs[pair]) } : test;
  };
  const byMetric = <Value>(of: (metric: Metric, index: number) => Value): Partial<Record<Metric, Value>> =>
    Object.fromEntries(metrics.map((metric, index) => [metric, of(metric, index)]));
  const byRun = <Value>(of: (run: number) => Value): Record<string, Value> =>
    Object.fromEntries(names.map((name, run) => [name, of(run)]));
  return {
    dataset: dataset.name,
    questions: agreement.questions,
    trainedOn: compared.trainedOn,
    scored: all.size,
    passages: all.sample.passages,
    circular: all.circular,
    among: compared.among,
    leading: compared.leading,
    allDiffer: agreement.allDiffer,
    anyDiffer: agreement.anyDiffer,
    closeInLength: agreement.anyClose,
    meanLength: byRun((run) => meanOf(agreement.lengths.differ[run])),
    scores: byRun((run) => ({
      ...(all.size > 0 && byMetric((metric) => all.score(scored.runs[run][metric]))),
      ...(all.size > 0 && { answerLength: scored.meanLength(all, run) }),
      pickedCheckpoint: runs[run].checkpointsTried > 0,
      checkpointsTried: runs[run].checkpointsTried,
    })),
    pairs: pairs.map(([a, b], pair) => ({
      a: names[a],
      b: names[b],
      differ: agreement.differ[a][b],
      closeInLength: agreement.close[a][b],
      ...byMetric((metric, index) => difference(metric, index, pair)),
    })),
  };
}
