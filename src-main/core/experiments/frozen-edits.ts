/** An experiment keeps to the gold corrections and rejected variants that it was made with, so its table has one data. */
import { isDeepStrictEqual } from 'node:util';
import { readEdits } from '../../store/edits.ts';
import type { Inputs, StoredExperiment } from '../../store/experiments.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { FinishedWork } from './finished-work.ts';
import { dataSteps, planExperiment, type Plan } from './plan.ts';

/** The inputs with today's edits. Those of a set that is only reported on play no part. */
export function withCurrentEdits(workspace: Workspace, plan: Plan, inputs: Inputs, id?: number): Inputs {
  const { db } = workspace;
  const finished = new FinishedWork(workspace, { id, inputs }, (datasetId) => readEdits(db, datasetId));
  const ids = new Set(dataSteps({ ...plan, evaluate: [] }).flatMap((step) => finished.dataset(step) ?? []));
  const edits = [...ids]
    .sort((a, b) => a - b)
    .map((datasetId) => ({ datasetId, ...readEdits(db, datasetId) }))
    .filter(({ corrections, rejected }) => corrections.length + rejected.length > 0);
  return { ...inputs, edits };
}

/** Whether the same experiment, made today, would train or validate on other data. */
export function isEditedSince(workspace: Workspace, { id, spec, setUps, inputs }: StoredExperiment): boolean {
  const { edits } = withCurrentEdits(workspace, planExperiment(spec, setUps), inputs, id);
  return !isDeepStrictEqual(edits, inputs.edits);
}
