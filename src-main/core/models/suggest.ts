/** What the forms start with: the user's last choices, and only harmless guesses before there are any. */
import type { Dataset } from '../../contract/datasets.ts';
import type { ParsedOf } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import { trainingSettings } from '../../contract/model-settings.ts';
import { DEFAULT_MODEL, type modelJobs, type ModelRef } from '../../contract/models.ts';
import type { TrainingChoices } from '../../contract/trainings.ts';
import { refOf } from '../../present/models.ts';
import { listDatasets } from '../../store/datasets.ts';
import { lastInputOf } from '../../store/last-choices.ts';
import { listRuns } from '../../store/runs.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isPlain, nameSays } from './dataset-roles.ts';
import { checkData } from './form-checks.ts';
import { locateModel } from './resolve.ts';

/** The user's own data comes before the sample. */
function guessable(datasets: Dataset[]): Dataset[] {
  const plain = datasets.filter(isPlain);
  const own = plain.filter(({ origin }) => origin.kind !== 'sample');
  return own.length > 0 ? own : plain;
}

function stillThere(workspace: Workspace, model: ModelRef | undefined): ModelRef {
  if (model === undefined) return DEFAULT_MODEL;
  try {
    const { found } = locateModel(workspace, model);
    return found ? refOf(found.source) : model;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return DEFAULT_MODEL;
  }
}

export function suggestTraining(workspace: Workspace, wanted: { datasetId?: number }): TrainingChoices {
  const { db } = workspace;
  const last = lastInputOf<ParsedOf<typeof modelJobs.train>>(db, 'train');
  const datasets = listDatasets(db).filter(({ questions }) => questions > 0);
  const trainable = datasets.filter((dataset) => dataset.trainable > 0);
  const guesses = guessable(trainable);
  const data =
    trainable.find(({ id }) => id === wanted.datasetId) ??
    trainable.find(({ id }) => id === last?.datasetId) ??
    guesses.find(({ name }) => nameSays(name, 'training')) ??
    guesses.find(({ name }) => !nameSays(name, 'test') && !nameSays(name, 'validation')) ??
    guesses.at(0) ??
    trainable.at(0);

  // A set that picks the checkpoint is spoilt for reporting, so only one that is named for it, and unused, is guessed.
  const withRuns = new Set(listRuns(db).map(({ datasetId }) => datasetId));
  const validation = last
    ? datasets.find(({ id }) => id === last.validationId)
    : guessable(datasets).find(({ id, name }) => nameSays(name, 'validation') && !withRuns.has(id));
  const suits =
    data && validation && checkData(workspace, { datasetId: data.id, validationId: validation.id }).mistake === null;
  return {
    from: stillThere(workspace, last?.from),
    datasetId: data?.id ?? null,
    validationId: suits ? validation.id : null,
    settings: trainingSettings.parse(last?.settings ?? {}),
  };
}

export function suggestPrediction(workspace: Workspace): { model: ModelRef; datasetId: number | null } {
  const last = lastInputOf<ParsedOf<typeof modelJobs.predict>>(workspace.db, 'predict');
  const datasets = listDatasets(workspace.db).filter(({ questions }) => questions > 0);
  const guesses = guessable(datasets);
  const dataset =
    datasets.find(({ id }) => id === last?.datasetId) ??
    guesses.find(({ name }) => nameSays(name, 'test')) ??
    guesses.find(({ name }) => !nameSays(name, 'training')) ??
    guesses.at(0);
  return { model: stillThere(workspace, last?.models[0]), datasetId: dataset?.id ?? null };
}
