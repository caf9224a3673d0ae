/** How long a plan's remaining work takes. */
import { fitWindows } from '../../engine/settings.ts';
import { catalogueEntries } from '../datasets/catalogue.ts';
import { countLabels } from '../datasets/share.ts';
import { recordedSpeeds, secondsFor, SMALL_CPU } from '../models/expected-time.ts';
import type { KnownModel } from '../models/inspect.ts';
import { passagesIn, passagesOfLength, predicting, training, type Passages } from '../models/workload.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { FinishedWork } from './finished-work.ts';
import { stagesOf, startOf, type DataStep, type Plan, type TrainStep } from './plan.ts';

/** The typical passage of the catalogue, for a set that is not here yet. */
const TYPICAL_PASSAGE_BYTES = 1800;

export interface TimeLeft {
  /** For each trial, of the work that no earlier trial has done. */
  seconds: number[];
  steps: number;
  /** Those that are left to do. */
  trainings: Set<TrainStep>;
  /** Whether the speeds are this machine's. */
  measured: boolean;
}

export function passagesOf(workspace: Workspace, finished: FinishedWork, step: DataStep): Passages {
  const id = finished.dataset(step);
  if (id) return passagesIn(workspace, id);
  if (step.kind === 'dataset' || step.kind === 'catalogue') {
    const entries = step.kind === 'catalogue' ? catalogueEntries(step.keys) : [];
    const questions = entries.reduce((sum, entry) => sum + entry.questions, 0);
    return passagesOfLength(TYPICAL_PASSAGE_BYTES, questions);
  }
  const source = passagesOf(workspace, finished, step.of);
  if (step.kind === 'share') {
    const sourceId = finished.dataset(step.of);
    const withoutIds = step.without.flatMap((set) => finished.dataset(set) ?? []);
    const labels = sourceId ? countLabels(workspace, sourceId, withoutIds).labels : source.questions;
    return { ...source, questions: step.share * labels };
  }
  if (step.kind === 'split') {
    return { ...source, questions: source.questions * (step.part === 1 ? step.fraction : 1 - step.fraction) };
  }
  const { techniques, repeats, sample, target } = step.recipe;
  const drawn = target === 'both' ? 1 - (1 - sample) ** 2 : sample;
  return { ...source, questions: source.questions * (1 + techniques.length * repeats * drawn) };
}

export async function timeLeft(
  workspace: Workspace,
  plan: Plan,
  finished: FinishedWork,
  starts: Map<string, KnownModel>,
): Promise<TimeLeft> {
  const known = new Map<DataStep, Passages>();
  const passages = (step: DataStep): Passages =>
    known.get(step) ?? known.set(step, passagesOf(workspace, finished, step)).get(step)!;
  const left: TimeLeft = { seconds: [], steps: 0, trainings: new Set(), measured: true };

  for (const { model } of plan.trials) {
    const start = starts.get(startOf(model))!;
    const stages = stagesOf(model);
    const recorded = await recordedSpeeds(workspace, stages.at(0)?.settings.precision ?? 'auto');
    const speeds = recorded ?? SMALL_CPU;
    let seconds = 0;
    let windows = fitWindows({}, start);
    for (const stage of stages) {
      const { settings, data, stepsLike, validation } = stage;
      // A stand-in may read shorter windows than the model that it stands in for.
      const maxPositions = Math.max(start.maxPositions, settings.windowLength ?? 0);
      windows = fitWindows(settings, { ...start, maxPositions });
      if (left.trainings.has(stage) || finished.model(stage)) continue;
      const sets = {
        data: passages(data),
        validation: validation ? passages(validation) : undefined,
        stepsLike: stepsLike ? passages(stepsLike) : undefined,
      };
      const work = training(start.graph, sets, { ...settings, ...windows });
      seconds += secondsFor(work, speeds, start);
      left.steps += work.steps;
      left.trainings.add(stage);
    }
    for (const set of plan.evaluate) {
      if (!finished.run(model, set))
        seconds += secondsFor(predicting(start.graph, passages(set), windows), speeds, start);
    }
    left.measured &&= recorded !== undefined;
    left.seconds.push(seconds);
  }
  return left;
}
