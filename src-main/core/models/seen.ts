import { exposureOfModels } from '../lineage/exposure.ts';
import { takeSteps, type Steps } from '../lineage/steps.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** How many of a dataset's questions a model or its ancestors learnt from, and whether it picked a checkpoint of theirs. */
export async function exposureOf(
  { db }: Workspace,
  modelId: number,
  datasetId: number,
  signal: AbortSignal,
): Promise<{ trainedOn: number; picked: boolean }> {
  const seen = { trainedOn: 0, picked: false };
  function* find(): Steps {
    const { trainedOn, picks } = yield* exposureOfModels(db, datasetId, [modelId]);
    seen.trainedOn = trainedOn.length;
    seen.picked = picks.length > 0;
  }
  await takeSteps(find(), signal);
  return seen;
}
