/** What several sections say of a comparison that could mislead. */
import { METRIC_LABELS, type Metric } from '../../../contract/report.ts';
import { describeCheckpointsTried } from '../../../present/lineage.ts';
import { inWords, score } from '../../../present/wording.ts';
import type { ComparedRuns } from './compared-runs.ts';
import { rewardsLength } from './outsized.ts';

export const CIRCULAR =
  "These questions were chosen by the runs' own answers, so a difference is built into the slice. An interval or a verdict would be circular.";

export function freeFormWarnings({ freeForm }: ComparedRuns, metric: Metric): string[] {
  if (freeForm.length === 0) return [];
  const shares = freeForm.map(({ name, notSpans, answered }) => `${name} (${score((100 * notSpans) / answered, 0)}%)`);
  const consequence = rewardsLength(metric)
    ? 'EM and F1 count every extra word against an answer, so Contains and token recall lead here.'
    : `${METRIC_LABELS[metric]} counts every extra word against an answer, even a right one. Go by Contains.`;
  return [`Many answers of ${inWords(shares)} are not spans of the passage. ${consequence}`];
}

export function checkpointWarnings({ runs, untraced }: ComparedRuns): string[] {
  const picked = runs.filter(({ checkpointsTried }) => checkpointsTried > 0);
  const unknown = untraced.map(
    ({ name }) =>
      `"${name}" may have learnt from these questions: Spanwise 0.1 removed its model or training set for good.`,
  );
  return picked.length > 0 ? [describeCheckpointsTried(picked), ...unknown] : unknown;
}
