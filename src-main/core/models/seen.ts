import { exposureOfModels } from '../lineage/exposure.ts';
import { takeSteps } from '../lineage/steps.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** How many of a dataset's questions a model or its ancestors learnt from, and whether it picked a checkpoint of theirs. */
export async function exposureOf(
  { db }: Workspace,
  modelId: number,
  datasetId: number,
  signal: AbortSignal,
): Promise<{ trainedOn: number; picked: boolean }> {
  const { trainedOn, picks } = await takeSteps(exposureOfModels(db, datasetId, [modelId]), signal);
  return { trainedOn: trainedOn.length, picked: picks.length > 0 };
}
