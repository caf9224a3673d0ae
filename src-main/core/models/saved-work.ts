/** The trainings that jobs have saved: listed, kept as models, or discarded. Nothing else removes an unfinished one. */
import { rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { Job } from '../../contract/jobs.ts';
import type { Curves, Model } from '../../contract/models.ts';
import { holdsTraining, type SavedWork } from '../../contract/trainings.ts';
import { SavedTraining } from '../../engine/saved-training.ts';
import { getJob, requestStop, settleJob, type StopRequest } from '../../store/jobs.ts';
import { getModel, insertModel } from '../../store/models.ts';
import type { JobQueue } from '../jobs/queue.ts';
import type { JobContext } from '../jobs/runner.ts';
import { bytesIn, jobStateFolder, jobsWithState, numberedFolders } from '../workspace/folders.ts';
import { asJob, buildItem, freeName, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { fillModel } from './fill-model.ts';
import { requireModel } from './models.ts';
import { trainModel, type TrainOptions } from './train.ts';
import { readPlan, removePlan, type TrainingPlan } from './training-plan.ts';

/** Trains in the job's own folder. A job that trains more than once numbers its trainings in their order. */
export async function trainInJob(
  workspace: Workspace,
  input: Parameters<typeof trainModel>[1],
  job: JobContext,
  { number = 1, stopAt }: { number?: number } & Pick<TrainOptions, 'stopAt'> = {},
): Promise<Model & Curves> {
  const { stateFolder } = job;
  try {
    const folder = stateFolder && join(stateFolder, String(number));
    return await trainModel(workspace, input, job, { stateFolder: folder, stopAt });
  } catch (error) {
    try {
      if (stateFolder) rmdirSync(stateFolder);
    } catch {
      // It goes only if it is empty.
    }
    throw error;
  }
}

/** The job's last training that has saved a step and is no model yet. */
async function unkeptTraining(
  workspace: Workspace,
  jobId: number,
): Promise<{ folder: string; plan: TrainingPlan } | undefined> {
  const root = jobStateFolder(workspace, jobId);
  for (const number of numberedFolders(root).sort((a, b) => b - a)) {
    const folder = join(root, String(number));
    const plan = new SavedTraining(folder).latest() && (await readPlan(folder));
    if (plan) return getModel(workspace.db, plan.modelId) ? undefined : { folder, plan };
  }
  return undefined;
}

async function describeSavedWork(workspace: Workspace, jobId: number): Promise<SavedWork> {
  const bytes = bytesIn(jobStateFolder(workspace, jobId));
  const unkept = await unkeptTraining(workspace, jobId);
  if (!unkept) return { jobId, bytes, training: null };
  const saved = new SavedTraining(unkept.folder);
  const { history, schedule } = await saved.recordAt(saved.latest()!);
  const { losses, evaluations, best } = history;
  const start = evaluations.at(0) ?? null;
  return {
    jobId,
    bytes,
    training: { name: unkept.plan.name, steps: losses.length, plannedSteps: schedule.steps, start, best },
  };
}

/** Of jobs that are not running: a running one replaces its files at any moment. */
export async function listSavedWork(workspace: Workspace): Promise<SavedWork[]> {
  const stopped = jobsWithState(workspace).filter((id) => {
    const job = getJob(workspace.db, id);
    return job && holdsTraining(job) && job.state !== 'running' && job.state !== 'done';
  });
  return Promise.all(stopped.map((id) => describeSavedWork(workspace, id)));
}

async function stopJob(workspace: Workspace, queue: JobQueue, id: number, stop: StopRequest): Promise<Job> {
  if (!holdsTraining(queue.get(id))) throw new UserError('refused', `Job ${id} is not a training.`);
  workspace.write('job', () => requestStop(workspace.db, id, stop));
  return queue.wait(id);
}

export async function keepBest(workspace: Workspace, { jobId }: { jobId: number }, queue: JobQueue): Promise<Model> {
  const { db } = workspace;
  const job = await stopJob(workspace, queue, jobId, 'paused');
  if (job.state === 'done') {
    if (job.kind === 'train') return requireModel(workspace, (job.result as Model).id);
    throw new UserError('refused', `"${job.title}" has finished, and its model is in the workspace.`);
  }
  const unkept = await unkeptTraining(workspace, jobId);
  if (!unkept) throw new UserError('refused', `"${job.title}" has saved no step that could be kept.`);

  const { from, data, validation } = unkept.plan.origin;
  const parents = { parentId: from.kind === 'workspace' ? from.id : null, datasetId: data.id };
  const build = async (): Promise<Model> => {
    const name = freeName(workspace, 'model', unkept.plan.name);
    const insert = (): number => insertModel(db, { ...parents, name, validationId: validation?.id ?? null });
    const fill = async (id: number): Promise<number> => {
      await fillModel(workspace, id, unkept, { signal: workspace.stopping });
      return id;
    };
    return requireModel(workspace, await buildItem(workspace, 'model', name, insert, fill));
  };
  const endJob = (model: Model): void => {
    if (queue.get(jobId).state !== job.state) {
      throw new UserError('conflict', `"${job.title}" was resumed or ended meanwhile.`);
    }
    // A job that had more to do than train has not done it.
    workspace.write('job', () =>
      job.kind === 'train' ? settleJob(db, jobId, 'done', { result: model }) : settleJob(db, jobId, 'cancelled'),
    );
  };
  const model = await asJob(jobId, () => together(workspace, build, endJob));
  await removeSavedWork(workspace, jobId);
  return model;
}

export async function discardSavedWork(
  workspace: Workspace,
  { jobId }: { jobId: number },
  queue: JobQueue,
): Promise<void> {
  await stopJob(workspace, queue, jobId, 'cancelled');
  await removeSavedWork(workspace, jobId);
}

async function removeSavedWork(workspace: Workspace, jobId: number): Promise<void> {
  const root = jobStateFolder(workspace, jobId);
  // The plans first: what a kill leaves after that is no longer taken for a training.
  for (const number of numberedFolders(root)) await removePlan(join(root, String(number)));
  await rm(root, { recursive: true, force: true, maxRetries: 3 });
  workspace.write('job', () => {});
}
