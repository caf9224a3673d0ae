import { readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { check } from '../../contract/check.ts';
import { trainInput, type Curves, type Model, type TrainingSummary } from '../../contract/models.ts';
import type { Passage } from '../../domain/types.ts';
import { checkTraining, fitWindows } from '../../engine/settings.ts';
import { readSpool } from '../../engine/spool.ts';
import type { TrainingResult, TrainingTask } from '../../engine/train.ts';
import { plural, score } from '../../present/wording.ts';
import { transaction } from '../../store/database.ts';
import { describeModel, insertModel } from '../../store/models.ts';
import type { JobContext } from '../jobs/runner.ts';
import { withWorker, type Shared } from '../jobs/with-worker.ts';
import { recordTraining } from '../lineage/trainings.ts';
import { buildItem, checkpointFolder } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { getModel } from './models.ts';
import { locateModel, resolveModel } from './resolve.ts';
import { prepareTrainingData } from './training-data.ts';

const SAVE_EVERY_SECONDS = 60;

export interface TrainOptions extends Shared {
  /** A lasting folder. Given the same one again, the training goes on from there. Removed when the model is made. */
  stateFolder?: string;
  /** The least time between two saves of the state; 0 saves after every step. */
  saveEverySeconds?: number;
}

export async function trainModel(
  workspace: Workspace,
  unchecked: z.input<typeof trainInput>,
  job: JobContext,
  { stateFolder, saveEverySeconds = SAVE_EVERY_SECONDS, worker: shared }: TrainOptions = {},
): Promise<Model & Curves> {
  const input = check(trainInput, unchecked);
  const { db } = workspace;
  const { name, datasetId, validationId = null } = input;

  const from = locateModel(workspace, input.from).found?.source;
  const parentId = from?.kind === 'workspace' ? from.id : null;
  // The row comes before the data is read: from then on, the datasets count as used and do not change.
  const insert = (): number => insertModel(db, { name, parentId, datasetId, validationId });
  const id = await buildItem(workspace, 'model', name, insert, (id) =>
    withWorker(job, shared, async ({ scratch, worker }) => {
      const { data, validation, hasUnanswerable, notes } = await prepareTrainingData(workspace, input, scratch, job);
      const { source, checkpoint: start } = await resolveModel(workspace, input.from, job);
      checkTraining(input.settings, start);
      const settings = { ...input.settings, ...fitWindows(input.settings, start) };
      const abstains = hasUnanswerable || start.defaults.abstains;
      const identity = JSON.stringify([
        source,
        source.kind === 'folder' && start.stamp,
        data.hash,
        validation?.hash,
        settings,
      ]);

      const task: TrainingTask = {
        start,
        settings,
        abstains,
        scratch,
        data,
        validation: validation && { ...validation, scoring: validation.dataset.scoring },
        output: checkpointFolder(workspace, id),
        resume: stateFolder ? { folder: stateFolder, identity, everySeconds: saveEverySeconds } : null,
      };
      const result = await worker.run('train', task, { signal: job.signal, onEvent: job.report });
      const { device, precision, schedule, history } = result;
      const origin = {
        from: source,
        data: data.used,
        validation: validation?.used ?? null,
        alsoHeldOut: input.alsoHeldOut,
        settings: { ...settings, evalEvery: schedule.evalEvery },
        version: manifest.version,
        device,
        precision,
      };
      const picking = validation && {
        passages: readSpool<Passage>(validation.path),
        checkpointsTried: history.evaluations.filter(({ step }) => step > 0).length,
      };
      const learnt = readSpool<Passage>(data.path);
      await recordTraining(
        workspace,
        { modelId: id, start: { source, checkpoint: start }, learnt, picking },
        job.signal,
      );
      const curves = { losses: history.losses, evaluations: history.evaluations };
      const bytes = readdirSync(task.output).reduce((sum, file) => sum + statSync(join(task.output, file)).size, 0);
      transaction(db, () =>
        describeModel(db, id, { origin, summary: summarise(result, abstains, notes), curves, bytes }),
      );
      return id;
    }),
  );
  if (stateFolder) await rm(stateFolder, { recursive: true, force: true });
  return getModel(workspace, id);
}

function summarise(
  { history, schedule, windows, unusable }: TrainingResult,
  abstains: boolean,
  dataNotes: string[],
): TrainingSummary {
  const { best, seconds } = history;
  const start = history.evaluations[0] ?? null;
  const steps = history.losses.length;
  const notes = [...dataNotes];
  if (unusable > 0) notes.push(`Left out ${plural(unusable, 'question')} whose answer holds no token.`);
  if (steps < schedule.steps)
    notes.push(`Stopped early, at step ${steps} of ${schedule.steps}: F1 had stopped rising.`);
  if (best && start && best.f1 <= start.f1) {
    notes.push(
      `It did not beat the starting model: F1 ${score(best.f1)} at best, against ${score(start.f1)} before training.`,
    );
  }
  const windowsPerSecond = history.windowsTrained / history.stepSeconds;
  return {
    steps,
    plannedSteps: schedule.steps,
    windows,
    seconds,
    windowsPerSecond,
    bestStep: best?.step ?? steps,
    start,
    best,
    abstains,
    notes,
  };
}
