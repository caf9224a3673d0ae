/** A learning curve, from the runs of its experiment. */
import type { CurvePoint, CurveSource, LearningCurve, Projection } from '../../contract/curve.ts';
import type { SetUp } from '../../contract/experiment-file.ts';
import { LEAST_SIZES, projectGain, weighted, type Size } from '../../domain/statistics/projection.ts';
import { mean, sum } from '../../domain/sum.ts';
import { showValue } from '../../present/wording.ts';
import { getExperiment, listExperiments, type StoredExperiment } from '../../store/experiments.ts';
import { finishedRows } from '../analysis/experiment-results.ts';
import { FinishedWork } from '../experiments/finished-work.ts';
import { isEditedSince } from '../experiments/frozen-edits.ts';
import { planExperiment, type DataStep } from '../experiments/plan.ts';
import { techniquesOf, variedSettings } from '../experiments/rows.ts';
import { requireExperiment } from '../experiments/stored.ts';
import { passagesOf } from '../experiments/time-left.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { resolveSource } from './source.ts';

/** It sets labels aside, and its rows train once on the rest, and differ only in their share of it. */
function isCurve({ spec, setUps }: StoredExperiment): boolean {
  const isPlain = ({ stages }: SetUp): boolean =>
    stages.length < 2 && stages.every((stage) => stage.data === spec.data && techniquesOf(stage).length === 0);
  return spec.setAside !== undefined && setUps.every(isPlain) && variedSettings(setUps).settings.join() === 'share';
}

export function latestCurve(workspace: Workspace, source: CurveSource): number | null {
  const { datasetId } = resolveSource(workspace, source);
  const latest = listExperiments(workspace.db).find(({ id }) => {
    const experiment = getExperiment(workspace.db, id)!;
    return (
      isCurve(experiment) && new Map(experiment.inputs.datasets).get(showValue(experiment.spec.data)) === datasetId
    );
  });
  return latest?.id ?? null;
}

export async function describeCurve(workspace: Workspace, id: number, more: number): Promise<LearningCurve | null> {
  const experiment = requireExperiment(workspace, id);
  if (!isCurve(experiment)) return null;
  const { name, spec, setUps } = experiment;
  const plan = planExperiment(spec, setUps);
  const work = new FinishedWork(workspace, experiment);
  const labelsIn = (step: DataStep): number => passagesOf(workspace, work, step).questions;
  const { finished, sizes: questions } = await finishedRows(workspace, experiment, 0);

  // A row without a seed of its own stands for every seed.
  const trialFor = (row: number, seed: number): number =>
    finished[row].trials.findIndex((trial) => (trial.seed ?? seed) === seed);
  const trained = [...finished.keys()].filter((row) => finished[row].isTrained);
  const drawn = trained.every((row) => setUps[row].stages[0].train.seed === undefined) ? spec.seeds : [spec.seeds[0]];
  const seeds = drawn.filter((seed) => trained.every((row) => trialFor(row, seed) >= 0));
  const sizeOf = (row: number): Size => {
    const counts = plan.trials
      .filter((trial) => trial.row === row && seeds.includes(trial.seed ?? seeds[0]))
      .map(({ model }) => (model.kind === 'train' ? labelsIn(model.data) : 0));
    return {
      labels: Math.round(mean(counts)),
      seeds: seeds.map((seed) => finished[row].scores[trialFor(row, seed)].f1),
    };
  };
  const rows = [...finished.keys()].filter((row) => seeds.length > 0 && finished[row].trials.length > 0);
  const sizes = (questions.length > 0 ? rows : [])
    .map(sizeOf)
    .sort((a, b) => a.labels - b.labels)
    .filter((size, at, all) => size.labels !== all[at - 1]?.labels);

  const [heldOut] = plan.evaluate;
  const labels = Math.round(labelsIn('of' in heldOut ? heldOut.of : heldOut));
  return {
    id,
    experiment: name,
    data: showValue(spec.data),
    from: setUps[0].from,
    labels,
    questions: sum(questions),
    passages: questions.length,
    seeds: seeds.length,
    points: sizes.map((size, at) => pointOf(questions, size, sizes[at - 1])),
    projection:
      seeds.length < Math.min(2, drawn.length)
        ? { more, gain: null, verdict: 'cannot-tell', reason: 'unfinished' }
        : projectionOf(questions, sizes, labels, more),
    editedSince: isEditedSince(workspace, experiment),
  };
}

function pointOf(questions: number[], size: Size, before: Size | undefined): CurvePoint {
  const { value, low, high } = weighted(questions, [size], [1]);
  return {
    labels: size.labels,
    f1: { value, low: low && Math.max(0, low), high: high && Math.min(100, high) },
    gain: before ? weighted(questions, [before, size], [-1, 1]) : null,
  };
}

/** The untuned model plays no part: the first labels also teach a model the task's conventions, which happens once. */
function projectionOf(questions: number[], sizes: Size[], labels: number, more: number): Projection {
  const trained = sizes.filter((size) => size.labels > 0);
  if (trained.length < LEAST_SIZES) return { more, gain: null, verdict: 'cannot-tell', reason: 'too-few-sizes' };
  const { outlook, ...gain } = projectGain(questions, trained, labels, more);
  const verdict = outlook === 'helps' || outlook === 'little' ? outlook : 'cannot-tell';
  return { more, gain: gain.low === null ? null : gain, verdict, reason: outlook };
}
