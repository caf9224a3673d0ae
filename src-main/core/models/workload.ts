/** The work in a prediction or a training, from the lengths of its passages and the model's graph. */
import type { TrainingSettings, Windows } from '../../contract/model-settings.ts';
import { scheduleTraining } from '../../engine/settings.ts';
import { predictionWork, scaled, stepWork, type Load } from '../../model/arithmetic.ts';
import type { Graph } from '../../model/graph.ts';
import { samplePassages } from '../../store/experiment-scores.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** English, under the vocabularies of the listed starts. */
const BYTES_PER_TOKEN = 4.4;
/** With the template's special tokens. */
const QUESTION_TOKENS = 17;

export interface Passages {
  /** A sample that stands for the whole: each length in bytes, with the number of questions on such passages. */
  sample: { length: number; questions: number }[];
  questions: number;
}

/** In multiply-adds, by the speed that they go at. */
export interface Workload {
  prediction: number;
  training: number;
  windows: number;
}

export const passagesOfLength = (length: number, questions: number): Passages => ({
  sample: [{ length, questions: 1 }],
  questions,
});

export function passagesIn(workspace: Workspace, datasetId: number): Passages {
  const { passages, questions } = requireDataset(workspace, datasetId);
  return { sample: samplePassages(workspace.db, datasetId, passages), questions };
}

export function joined(...sets: Passages[]): Passages {
  const weighted = ({ sample, questions }: Passages): Passages['sample'] => {
    const sampled = sample.reduce((sum, passage) => sum + passage.questions, 0);
    return sample.map((passage) => ({ ...passage, questions: (passage.questions * questions) / sampled }));
  };
  return { sample: sets.flatMap(weighted), questions: sets.reduce((sum, { questions }) => sum + questions, 0) };
}

/** The mean over questions of something that depends on their passage's length. */
export function perQuestion({ sample }: Passages, measure: (bytes: number) => number): number {
  const sum = (of: (bytes: number) => number): number =>
    sample.reduce((total, { length, questions }) => total + questions * of(length), 0);
  return sum(measure) / (sum(() => 1) || 1);
}

/** Every window is full but the last. */
function questionLoad(bytes: number, { windowLength, overlap }: Windows): Load {
  const tokens = bytes / BYTES_PER_TOKEN;
  const room = windowLength - QUESTION_TOKENS;
  const stride = Math.max(1, room - overlap);
  const full = Math.ceil(Math.max(0, tokens - room) / stride);
  const last = QUESTION_TOKENS + tokens - full * stride;
  return { windows: full + 1, tokens: full * windowLength + last, pairs: full * windowLength ** 2 + last ** 2 };
}

export function loadIn(passages: Passages, windows: Windows): Load {
  const total = (part: keyof Load): number =>
    passages.questions * perQuestion(passages, (bytes) => questionLoad(bytes, windows)[part]);
  return { windows: Math.ceil(total('windows')), tokens: total('tokens'), pairs: total('pairs') };
}

export function predicting(graph: Graph, passages: Passages, windows: Windows): Workload {
  const load = loadIn(passages, windows);
  return { prediction: predictionWork(graph, load), training: 0, windows: load.windows };
}

export interface TrainingData {
  data: Passages;
  validation?: Passages;
  /** The set whose epochs give the number of steps, where that is another. */
  stepsLike?: Passages;
}

/** With its evaluations. */
export function training(
  graph: Graph,
  { data, validation, stepsLike = data }: TrainingData,
  settings: TrainingSettings & Windows,
): Workload & { steps: number } {
  const epoch = loadIn(data, settings);
  const scheduled = Math.max(1, loadIn(stepsLike, settings).windows);
  const { steps, evalEvery } = scheduleTraining(settings, scheduled, validation?.questions ?? 0);
  const batch = scaled(epoch, 1 / Math.max(1, Math.ceil(epoch.windows / settings.batchSize)));
  const evaluation = validation && predicting(graph, validation, settings);
  const evaluations = 1 + Math.ceil(steps / evalEvery);
  return {
    steps,
    training: steps * stepWork(graph, batch, Math.min(settings.freeze, graph.layers)),
    prediction: evaluations * (evaluation?.prediction ?? 0),
    windows: steps * batch.windows + evaluations * (evaluation?.windows ?? 0),
  };
}
