/** The job that runs an experiment's waiting trials. All that it knows is in the workspace, so it can stop anywhere. */
import { rmSync } from 'node:fs';
import { toFailure, UserError } from '../../contract/errors.ts';
import type { ExperimentSummary, LiveTrial } from '../../contract/experiments.ts';
import type { Progress } from '../../contract/jobs.ts';
import type { LiveTraining, Model } from '../../contract/models.ts';
import { sum } from '../../domain/sum.ts';
import { plural } from '../../present/wording.ts';
import * as store from '../../store/experiments.ts';
import { getModel } from '../../store/models.ts';
import type { JobContext } from '../jobs/runner.ts';
import { experimentStateFolder } from '../workspace/folders.ts';
import { requireRun } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { dropSpareCheckpoints } from './disk-budget.ts';
import { startingModels } from './inputs.ts';
import { planExperiment, stagesOf, type Plan, type PlannedTrial } from './plan.ts';
import { StepRunner } from './step-runner.ts';
import { requireExperiment } from './stored.ts';
import { timeLeft } from './time-left.ts';

/** The time left follows the pace so far, but one short trial must not swing it. */
const TRUSTED_SECONDS = 60;

export async function runExperiment(workspace: Workspace, id: number, job: JobContext): Promise<ExperimentSummary> {
  const { db } = workspace;
  const inState = (wanted: string): store.StoredTrial[] =>
    store.listTrials(db, id).filter(({ state }) => state === wanted);
  // Retries and new seeds can come in while it runs.
  for (let waiting = inState('waiting'); waiting.length > 0; waiting = inState('waiting')) {
    await runTrials(workspace, requireExperiment(workspace, id), waiting, job);
  }

  const summary = store.listExperiments(db).find((experiment) => experiment.id === id)!;
  const [failed] = inState('failed');
  if (failed)
    throw new UserError(
      'refused',
      `${summary.failed} of ${plural(summary.planned, 'trial')} failed. ${failed.failure}`,
    );
  rmSync(experimentStateFolder(workspace, id), { recursive: true, force: true });
  return summary;
}

async function runTrials(
  workspace: Workspace,
  experiment: store.StoredExperiment,
  waiting: store.StoredTrial[],
  job: JobContext,
): Promise<void> {
  const { db } = workspace;
  const whole = planExperiment(experiment.spec, experiment.setUps);
  const trials = waiting.map(({ setUp, seed }) =>
    whole.trials.find((trial) => trial.row === setUp && trial.seed === seed)!,
  );
  const runner = new StepRunner(workspace, experiment, whole);
  const guesses = await startingModels(workspace, experiment.inputs)
    .then((starts) => timeLeft(workspace, { ...whole, trials }, runner.finished, starts))
    .then(({ seconds }) => seconds)
    // What keeps it from guessing will fail the trials that it concerns, with the reason.
    .catch(() => trials.map(() => 0));
  const pace = { guessed: TRUSTED_SECONDS, taken: TRUSTED_SECONDS };

  try {
    for (const [index, trial] of trials.entries()) {
      job.signal.throwIfAborted();
      const { id } = waiting[index];
      const title = [experiment.setUps[trial.row].name, ...(trial.seed === null ? [] : [`seed ${trial.seed}`])];
      const scale = pace.taken / pace.guessed;
      const report = trialReporter(job, {
        id,
        title: title.join(', '),
        done: whole.trials.length - trials.length + index,
        total: whole.trials.length,
        seconds: scale * guesses[index],
        secondsAfter: scale * sum(guesses.slice(index + 1)),
      });
      const began = performance.now();
      try {
        report({ phase: 'Starting' });
        const outcome = await runTrial(workspace, runner, whole, trial, [experiment.name, ...title], {
          ...job,
          report,
        });
        workspace.write('experiment', () => store.finishTrial(db, id, outcome));
        pace.guessed += guesses[index];
        pace.taken += (performance.now() - began) / 1000;
      } catch (error) {
        if (job.signal.aborted) throw error;
        const { kind, message } = toFailure(error);
        if (kind === 'internal') console.error(error);
        workspace.write('experiment', () => store.setTrialFailure(db, id, message));
      }
      dropSpareCheckpoints(workspace, experiment, whole);
    }
  } finally {
    await runner.stop();
  }
}

export async function runTrial(
  workspace: Workspace,
  runner: StepRunner,
  { evaluate }: Plan,
  { model }: PlannedTrial,
  nameParts: string[],
  job: JobContext,
): Promise<store.TrialOutcome> {
  await runner.recordFiles(model, job);
  const made = [];
  for (const [position, set] of evaluate.entries()) {
    const name = [...nameParts, ...(evaluate.length > 1 ? [`set ${position + 1}`] : [])].join(' / ');
    made.push(requireRun(workspace, await runner.run(model, set, name, job)));
  }
  const stages = ancestryOf(workspace, made[0].modelId).slice(0, stagesOf(model).length);
  const runs = made.map(({ id, checkpointsTried }) => ({ id, picked: checkpointsTried > 0 }));
  return {
    runs,
    modelId: stages[0]?.id ?? null,
    bestStep: stages[0]?.bestStep ?? null,
    steps: stages.reduce((sum, { steps }) => sum + steps, 0),
    seconds: stages.reduce((sum, { seconds }) => sum + seconds, 0),
  };
}

/** A model of the workspace, the one that it started from, and so on. */
function ancestryOf(workspace: Workspace, id: number | null): Omit<Model, 'checkpoint'>[] {
  const model = id === null ? undefined : getModel(workspace.db, id);
  if (!model) return [];
  return [model, ...ancestryOf(workspace, model.origin.from.kind === 'workspace' ? model.origin.from.id : null)];
}

interface Place {
  id: number;
  title: string;
  done: number;
  total: number;
  /** Guesses for this trial and for all later ones. */
  seconds: number;
  secondsAfter: number;
}

/** Turns the progress of a trial's parts into the whole experiment's. */
function trialReporter(
  job: JobContext,
  { id, title, done, total, seconds, secondsAfter }: Place,
): JobContext['report'] {
  let share = 0;
  let training: LiveTraining | null = null;
  return (part: Progress) => {
    if (part.unit === 'steps' && part.total) {
      share = Math.min(0.9, (part.done ?? 0) / part.total);
      training = part.detail as LiveTraining;
    }
    job.report({
      phase: `${title}: ${part.phase.replace(/^./, (letter) => letter.toLowerCase())}`,
      done: done + Math.floor(share * 10) / 10,
      total,
      unit: 'trials',
      secondsLeft: secondsAfter + Math.max(part.secondsLeft ?? 0, seconds * (1 - share)),
      detail: { trialId: id, training } satisfies LiveTrial,
    });
  };
}
