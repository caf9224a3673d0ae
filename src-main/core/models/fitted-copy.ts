/** A model of the workspace with the weights of another, and a way of decoding that was fitted to some data. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { trainingSettings } from '../../contract/model-settings.ts';
import type { FittedDecoding, Hardware, Model, ModelOrigin, ModelRef } from '../../contract/models.ts';
import { syncFolder } from '../../engine/durable.ts';
import type { PredictionDefaults } from '../../engine/model-folder.ts';
import { fitWindows } from '../../engine/settings.ts';
import { copyTokenizerFiles, DEFAULTS_FILE, vocabularyIn } from '../../engine/tokenizer-files.ts';
import { openCheckpoint, writeCheckpoint } from '../../model/files/checkpoint.ts';
import { transaction } from '../../store/database.ts';
import { describeModel, insertModel } from '../../store/models.ts';
import type { JobContext } from '../jobs/runner.ts';
import { modelDigest } from '../lineage/content.ts';
import { recordTraining, trainingOf, type FinishedTraining } from '../lineage/trainings.ts';
import { bytesIn, checkpointFolder } from '../workspace/folders.ts';
import { buildItem, requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { comesFromSquad2 } from './abstaining.ts';
import { getModel, requireModel } from './models.ts';
import { resolveModel, type ResolvedModel } from './resolve.ts';

interface Wanted {
  name: string;
  of: ModelRef;
  /** Whether `of` is a training that the copy stands for, and whose record it takes. Else `of` is its start. */
  isTuned: boolean;
  fitted: FittedDecoding;
  /** What it was chosen for, and where. */
  datasetId: number;
  hardware: Hardware;
  /** The questions that chose it, and among how many models. */
  picking?: FinishedTraining['picking'];
}

type Description = Omit<Parameters<typeof describeModel>[2], 'bytes'>;

export async function copyFitted(workspace: Workspace, wanted: Wanted, job: JobContext): Promise<Model> {
  const { db } = workspace;
  const { name, fitted, picking = null } = wanted;
  const original = await resolveModel(workspace, wanted.of, job);
  const { source } = original;
  const description =
    wanted.isTuned && source.kind === 'workspace'
      ? describeTuned(workspace, source.id, fitted)
      : await describeUntuned(workspace, original, wanted, job);
  const { from, data } = description.origin;
  const row = { name, parentId: from.kind === 'workspace' ? from.id : null, datasetId: data.id, validationId: null };
  const parentId = await trainingOf(workspace, original, job.signal);
  const fill = async (modelId: number): Promise<number> => {
    const folder = checkpointFolder(workspace, modelId);
    await writeFiles(original, fitted, folder);
    await recordTraining(workspace, { modelId, parentId, learnt: [], picking }, job.signal);
    transaction(db, () => describeModel(db, modelId, { ...description, bytes: bytesIn(folder) }));
    return modelId;
  };
  return requireModel(workspace, await buildItem(workspace, 'model', name, () => insertModel(db, row), fill));
}

async function writeFiles(original: ResolvedModel, fitted: FittedDecoding, folder: string): Promise<void> {
  const { checkpoint } = original;
  const defaults: PredictionDefaults = { ...fitWindows({}, checkpoint), ...fitted };
  if (comesFromSquad2(original)) defaults.fromSquad2 = true;
  await mkdir(folder, { recursive: true });
  await writeCheckpoint(folder, await openCheckpoint(checkpoint.folder));
  await copyTokenizerFiles(checkpoint.folder, vocabularyIn(checkpoint.folder), folder);
  await writeFile(join(folder, DEFAULTS_FILE), JSON.stringify(defaults, null, 2));
  await syncFolder(folder);
}

function describeTuned(workspace: Workspace, id: number, fitted: FittedDecoding): Description {
  const { origin, losses, evaluations, ...model } = getModel(workspace, id);
  const { steps, plannedSteps, windows, seconds, windowsPerSecond, bestStep, start, best, notes } = model;
  const { abstains, maxAnswerLength } = fitted;
  return {
    origin: { ...origin, settings: { ...origin.settings, maxAnswerLength }, fitted },
    summary: { steps, plannedSteps, windows, seconds, windowsPerSecond, bestStep, start, best, abstains, notes },
    curves: { losses, evaluations },
  };
}

async function describeUntuned(
  workspace: Workspace,
  { source, checkpoint }: ResolvedModel,
  { fitted, datasetId, hardware }: Wanted,
  job: JobContext,
): Promise<Description> {
  const { id, name, fingerprint } = requireDataset(workspace, datasetId);
  const origin: ModelOrigin = {
    from: source,
    fromDigest: await modelDigest(workspace, checkpoint.folder, job.signal),
    data: { id, name, fingerprint, questions: 0, corrected: 0 },
    validation: null,
    alsoHeldOut: [],
    settings: trainingSettings.parse(fitWindows(fitted, checkpoint)),
    fitted,
    version: manifest.version,
    ...hardware,
  };
  const untrained = { steps: 0, plannedSteps: 0, windows: 0, seconds: 0, windowsPerSecond: 0, bestStep: 0 };
  const notes = [`It was not fine-tuned: it has the weights of ${source.name}.`];
  return {
    origin,
    summary: { ...untrained, start: null, best: null, abstains: fitted.abstains, notes },
    curves: { losses: [], evaluations: [] },
  };
}
