/** Finds what an experiment's names mean in a workspace, and refuses what is sure to fail. Uses no network. */
import { UserError } from '../../contract/errors.ts';
import type { ModelFacts, ModelRef } from '../../contract/models.ts';
import { checkTraining } from '../../engine/settings.ts';
import type { Inputs } from '../../store/experiments.ts';
import { catalogueEntries } from '../datasets/catalogue.ts';
import { checkLeaks } from '../lineage/leaks.ts';
import { inspectModel, locateModel } from '../models/resolve.ts';
import { requireDataset, findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { dataSteps, sourceOf, startOf, type Plan } from './plan.ts';

export type ModelSize = NonNullable<ModelFacts['local']>;

/** Stands in for a model that has not been downloaded. */
const DISTILBERT_BASE: ModelSize = { layers: 6, maxPositions: 512, bytes: 265e6 };

export function findInputs(workspace: Workspace, plan: Plan): Inputs {
  const datasets = dataSteps(plan).flatMap((step): Inputs['datasets'] => {
    if (step.kind === 'catalogue') catalogueEntries(step.keys);
    const isNamed = step.kind === 'dataset' && step.name !== undefined;
    return isNamed ? [[step.name!, findItem(workspace, 'dataset', step.name!).id]] : [];
  });
  const models = [...new Set(plan.trials.map(({ model }) => startOf(model)))].map((name): [string, ModelRef] => {
    const source = locateModel(workspace, name).found?.source;
    return [name, source?.kind === 'workspace' ? source.id : (source?.name ?? name)];
  });
  return { datasets, models };
}

/** The size of each starting model, by its name in the experiment. */
export async function modelSizes(workspace: Workspace, { models }: Inputs): Promise<Map<string, ModelSize>> {
  const sizes = new Map<string, ModelSize>();
  for (const [name, ref] of models) sizes.set(name, (await inspectModel(workspace, ref)).local ?? DISTILBERT_BASE);
  return sizes;
}

export function checkPlan(workspace: Workspace, plan: Plan, inputs: Inputs, sizes: Map<string, ModelSize>): void {
  const ids = new Map<string | undefined, number>(inputs.datasets);
  const pairs = new Map<string, [data: number, heldOut: number]>();
  for (const training of plan.trainings.keys()) {
    const start = startOf(training);
    const size = sizes.get(start)!;
    checkTraining(training.settings, size !== DISTILBERT_BASE || /(^|\/)distilbert-base-/.test(start) ? size : null);

    const { data, validation, heldOut } = training;
    const [dataId, validationId, ...heldOutIds] = [sourceOf(data), validation, ...heldOut].map((step) =>
      step?.kind === 'dataset' ? ids.get(step.name) : undefined,
    );
    for (const id of [dataId, validationId]) {
      const dataset = id && requireDataset(workspace, id);
      if (dataset && dataset.current.labelled === 0) {
        throw new UserError(
          'refused',
          `"${dataset.name}" has no gold answers, so it can be reported on, but neither trained nor validated on.`,
        );
      }
    }
    for (const id of [validationId, ...heldOutIds]) if (dataId && id) pairs.set(`${dataId} ${id}`, [dataId, id]);
  }
  for (const [data, heldOut] of pairs.values()) checkLeaks(workspace, data, heldOut);
}
