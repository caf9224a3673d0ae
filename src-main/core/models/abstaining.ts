/** Whether a model may say "no answer" when the user has not said. */
import type { ModelFolder } from '../../engine/model-folder.ts';
import type { JobContext } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Ours do as they were trained. Of any other we cannot know, and forbidding it would lose it every unanswerable question. */
export const abstainsByDefault = ({ defaults }: ModelFolder, hasUnanswerable: boolean): boolean =>
  defaults.abstains ?? hasUnanswerable;

/** By the imported gold or the corrected one, since a run is scored against either. */
export function hasUnanswerable(workspace: Workspace, datasetId: number, job: Pick<JobContext, 'editsOf'>): boolean {
  const { unanswerable, current } = requireDataset(workspace, datasetId);
  if (unanswerable > 0) return true;
  const edits = job.editsOf?.(datasetId);
  return edits ? edits.corrections.some(([, gold]) => gold.state === 'unanswerable') : current.unanswerable > 0;
}
