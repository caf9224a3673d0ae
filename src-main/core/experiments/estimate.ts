/** What an experiment will do and cost, before it starts. */
import { statfsSync } from 'node:fs';
import type { ExperimentSpec, SetUp } from '../../contract/experiment-file.ts';
import type { Estimate } from '../../contract/experiments.ts';
import { roughly } from '../../present/experiments.ts';
import { bytes, count, plural } from '../../present/wording.ts';
import type { Inputs } from '../../store/experiments.ts';
import { missingDownloads } from '../augment/resources.ts';
import { catalogueEntries } from '../datasets/catalogue.ts';
import { locateModel } from '../models/resolve.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { costsOf, passagesOf, perQuestion, type Costs } from './costs.ts';
import { withCurrentEdits } from './edits.ts';
import { reportingProblems } from './file.ts';
import { FinishedWork } from './finished-work.ts';
import { checkPlan, findInputs, modelSizes, type ModelSize } from './inputs.ts';
import { dataSteps, planExperiment, startOf, type DataStep, type ModelStep, type Plan } from './plan.ts';
import { toDrop } from './retention.ts';
import { expandRows, variedSettings } from './rows.ts';

/** Checkpoints' worth while a training runs: two saved states of weights and two moments, its best, and its result. */
const WHILE_TRAINING = 8;
/** A passage's text, with its share of the search index. */
const STORED_PER_BYTE = 1.6;

export interface Prepared {
  setUps: SetUp[];
  plan: Plan;
  inputs: Inputs;
  sizes: Map<string, ModelSize>;
  needs: Estimate['needs'];
}

/** Expands and checks an experiment. */
export async function prepare(workspace: Workspace, spec: ExperimentSpec): Promise<Prepared> {
  const setUps = reportingProblems(() => expandRows(spec));
  const plan = planExperiment(spec, setUps);
  const inputs = withCurrentEdits(workspace, plan, findInputs(workspace, plan));
  const sizes = await modelSizes(workspace, inputs);
  checkPlan(workspace, plan, inputs, sizes);
  const needs: Estimate['needs'] = [];
  if (setUps.some(({ stages }) => stages.some(({ data }) => data === undefined))) needs.push('data');
  if (spec.evaluate.length === 0 && spec.val === undefined) needs.push('val');
  return { setUps, plan, inputs, sizes, needs };
}

export const describeNeeds = (needs: Estimate['needs']): string =>
  `It still needs ${needs.map((need) => (need === 'data' ? 'a training set (data)' : 'a validation set (val)')).join(' and ')}.`;

export async function estimateExperiment(workspace: Workspace, spec: ExperimentSpec): Promise<Estimate> {
  const prepared = await prepare(workspace, spec);
  const { setUps, plan, inputs, sizes, needs } = prepared;
  const finished = new FinishedWork(workspace, inputs);
  const costs = await costsOf(workspace, plan, finished, sizes);
  const newData = dataSteps(plan).filter((step) => !finished.dataset(step));
  const { settings, values } = variedSettings(setUps);
  const figures = {
    trials: plan.trials.map(({ row, seed }) => ({
      row: setUps[row].name,
      seed,
      settings: Object.fromEntries(settings.map((name, index) => [name, values[row][index]])),
    })),
    rows: setUps.map(({ name }) => name),
    trainings: plan.trainings.size,
    reused: plan.trainings.size - costs.trainings.size,
    augmentations: newData.filter(({ kind }) => kind === 'augment').length,
    steps: needs.length > 0 ? null : costs.steps,
    seconds: needs.length > 0 ? null : costs.seconds.reduce((sum, seconds) => sum + seconds, 0),
    ...diskUse(workspace, spec, prepared, costs, dataBytes(workspace, finished, newData)),
    needs,
  };
  return { ...figures, summary: [...inWords(figures, spec, costs), ...downloads(workspace, inputs, newData)] };
}

function dataBytes(workspace: Workspace, finished: FinishedWork, steps: DataStep[]): number {
  return steps.reduce((sum, step) => {
    const passages = passagesOf(workspace, finished, step);
    return sum + passages.questions * perQuestion(passages, (length) => length * STORED_PER_BYTE);
  }, 0);
}

function diskUse(
  workspace: Workspace,
  { keep }: ExperimentSpec,
  { plan, sizes }: Prepared,
  { trainings }: Costs,
  data: number,
): Pick<Estimate, 'disk' | 'dropped'> {
  const starts = new Set<ModelStep>([...plan.trainings.keys()].map(({ from }) => from));
  const rows = new Map(plan.trials.map(({ model, row }) => [model, row]));
  const checkpoints = [...trainings].map((id) => {
    return { id, row: rows.get(id) ?? -1, score: 0, bytes: sizes.get(startOf(id))!.bytes, inUse: starts.has(id) };
  });
  const dropped = new Set(toDrop(checkpoints, keep));
  const kept = checkpoints.reduce((sum, { id, bytes }) => sum + (dropped.has(id) ? 0 : bytes), Math.round(data));
  const peak = kept + WHILE_TRAINING * Math.max(0, ...checkpoints.map(({ bytes }) => bytes));
  const { bavail, bsize } = statfsSync(workspace.folder);
  return { disk: { peak, kept, free: bavail * bsize }, dropped: dropped.size };
}

function inWords(figures: Omit<Estimate, 'summary'>, { keep }: ExperimentSpec, { measured }: Costs): string[] {
  const { trials, rows, trainings, reused, augmentations, steps, seconds, disk, dropped, needs } = figures;
  const work = [
    plural(trainings, 'training') + (reused > 0 ? ` (${count(reused)} done already)` : ''),
    augmentations > 0 && plural(augmentations, 'new augmented set'),
  ];
  const speed = measured
    ? "at the speed of this workspace's last training"
    : 'on a small CPU; a first training here gives a better guess';
  const stays = `${keep.seeds === 'best' ? 'the best seed of each row' : 'every seed'}, best first, within ${keep.gigabytes} GB`;
  const lines = [
    `${plural(trials.length, 'trial')} in ${plural(rows.length, 'row')}: ${work.filter(Boolean).join(' and ')}.`,
    needs.length > 0 && describeNeeds(needs),
    !!seconds && `About ${plural(steps ?? 0, 'step')} and ${roughly(seconds)}, ${speed}.`,
    disk.peak > 0 && `Disk: up to ${bytes(disk.peak)} while it runs, and ${bytes(disk.kept)} afterwards.`,
    disk.peak > disk.free && `Only ${bytes(disk.free)} is free. Lower the disk budget, or make room.`,
    dropped > 0 &&
      `${plural(dropped, 'checkpoint')} will be dropped, keeping ${stays}. Predictions stay, and so do models that others start from.`,
  ];
  return lines.filter((line) => line !== false);
}

function downloads(workspace: Workspace, { models }: Inputs, newData: DataStep[]): string[] {
  const names = new Set([
    ...models.flatMap(([name, ref]) => (locateModel(workspace, ref).found ? [] : name)),
    ...newData.flatMap((step) => {
      if (step.kind === 'augment') return missingDownloads(step.recipe);
      const entries = step.kind === 'catalogue' ? catalogueEntries(step.keys) : [];
      return entries.map(({ title, part, licence }) => `${title} ${part} (licence: ${licence})`);
    }),
  ]);
  return names.size > 0 ? [`It will download ${[...names].join('; ')}.`] : [];
}
