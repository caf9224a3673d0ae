import * as store from '../../store/experiments.ts';
import { unfinishedJobs } from '../../store/jobs.ts';
import { dropCheckpoint, listModels } from '../models/models.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ModelStep, Plan } from './plan.ts';
import { toDrop } from './retention.ts';

/** Applies the experiment's `keep` to the checkpoints that it has made so far. */
export function dropSpareCheckpoints(workspace: Workspace, { id, spec }: store.StoredExperiment, plan: Plan): void {
  const { db } = workspace;
  const trials = store.listTrials(db, id);
  const starts = new Set<ModelStep>([...plan.trainings.keys()].map(({ from }) => from));
  const continued = plan.trials.filter(({ model }) => starts.has(model));
  const queued = unfinishedJobs(db).flatMap(({ input }) => {
    const { from, model, models = [] } = input as { from?: unknown; model?: unknown; models?: unknown[] };
    return [from, model, ...models];
  });
  const needed = new Set([...store.modelsInUse(db, id), ...queued]);
  const made = new Set(store.modelsMadeBy(db, id));

  const checkpoints = listModels(workspace)
    .filter((model) => made.has(model.id) && model.checkpoint)
    .sort((a, b) => a.id - b.id)
    .map(({ id, name, bytes, best }) => {
      // Without a finished trial it is an earlier stage, or still has to predict.
      const trial = trials.find(({ modelId, state }) => modelId === id && state === 'done');
      const isContinued = continued.some(({ row, seed }) => row === trial?.setUp && seed === trial.seed);
      const inUse = !trial || isContinued || needed.has(id) || needed.has(name);
      return { id, bytes, inUse, row: trial?.setUp ?? -1, score: best?.f1 ?? trial?.runs[0].f1 ?? 0 };
    });
  for (const modelId of toDrop(checkpoints, spec.keep)) dropCheckpoint(workspace, modelId);
}
