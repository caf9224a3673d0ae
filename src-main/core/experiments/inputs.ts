/** What an experiment's names mean in a workspace. Uses no network. */
import type { Dataset } from '../../contract/datasets.ts';
import type { DataRef } from '../../contract/experiment-file.ts';
import type { ModelFacts, ModelRef } from '../../contract/models.ts';
import { listDatasets } from '../../store/datasets.ts';
import type { Inputs } from '../../store/experiments.ts';
import { inspectModel, locateModel } from '../models/resolve.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { dataSteps, startOf, type Plan } from './plan.ts';

export type ModelSize = NonNullable<ModelFacts['local']>;

/** Stands in for a model that has not been downloaded. */
export const DISTILBERT_BASE: ModelSize = { layers: 6, maxPositions: 512, bytes: 265e6 };

/** Undefined for an unknown name, and for public data that has not been fetched. */
export function findDataset({ db }: Workspace, ref: DataRef | undefined): Dataset | undefined {
  const isIt = ({ name, origin }: Dataset): boolean =>
    typeof ref === 'object'
      ? origin.kind === 'catalogue' && String(origin.keys) === String(ref.catalogue)
      : name === ref;
  return listDatasets(db).find(isIt);
}

export function findItems(workspace: Workspace, plan: Plan): Pick<Inputs, 'datasets' | 'models' | 'runs'> {
  const steps = dataSteps(plan);
  const datasetNames = steps.flatMap((step) => (step.kind === 'dataset' ? (step.name ?? []) : []));
  const modelNames = new Set(plan.trials.map(({ model }) => startOf(model)));
  const runNames = new Set(
    steps.flatMap((step) => (step.kind === 'augment' && step.recipe.weight === 'f1' ? step.recipe.weightRun! : [])),
  );
  const modelRef = (name: string): ModelRef => {
    const source = locateModel(workspace, name).found?.source;
    return source?.kind === 'workspace' ? source.id : (source?.name ?? name);
  };
  return {
    datasets: datasetNames.map((name) => [name, findItem(workspace, 'dataset', name).id]),
    models: [...modelNames].map((name) => [name, modelRef(name)]),
    runs: [...runNames].map((name) => [name, findItem(workspace, 'run', name).id]),
  };
}

export async function modelSize(workspace: Workspace, ref: ModelRef): Promise<ModelSize> {
  return (await inspectModel(workspace, ref)).local ?? DISTILBERT_BASE;
}

/** The size of each starting model, by its name in the experiment. */
export async function modelSizes(workspace: Workspace, { models }: Inputs): Promise<Map<string, ModelSize>> {
  const sizes = new Map<string, ModelSize>();
  for (const [name, ref] of models) sizes.set(name, await modelSize(workspace, ref));
  return sizes;
}
