import { z } from 'zod';
import type { Prediction, Span } from '../domain/types.ts';
import { byId, itemName, noInput, returning, rowId } from './define.ts';

export const DEFAULT_MODEL = 'distilbert/distilbert-base-cased-distilled-squad';
export const MAX_MODELS_ASKED = 6;
const MAX_ASKED_LENGTH = 1_000_000;

/** A model of the workspace by id or name, else a folder, else a hub name. */
export const modelRef = z.union([rowId, z.string().trim().min(1, 'Name a model').max(4096)]);
export type ModelRef = z.infer<typeof modelRef>;

const precision = z.enum(['auto', 'float32', 'bfloat16']).default('auto');

/** In tokens. What is left out comes from the model's own training, else from `DEFAULT_WINDOWS`. */
export const windowSettings = z.object({
  windowLength: z.int().min(24).max(8192).optional().describe('Tokens in a window, with the question (384)'),
  overlap: z.int().min(0).optional().describe('Tokens shared by consecutive windows (128, at most a third by default)'),
  maxAnswerLength: z.int().positive().optional().describe('Tokens in the longest answer (30)'),
});
export type Windows = Required<z.infer<typeof windowSettings>>;
export const DEFAULT_WINDOWS: Windows = { windowLength: 384, overlap: 128, maxAnswerLength: 30 };

export const trainingSettings = z.object({
  learningRate: z.number().positive().default(3e-5),
  epochs: z.number().positive().max(100_000).default(3),
  maxSteps: z.int().positive().optional().describe('Exactly this many steps, in place of epochs'),
  batchSize: z.int().positive().max(4096).default(16).describe('Windows in a step'),
  freeze: z.int().min(0).default(0).describe('Above 0, freezes the embeddings and this many of the lowest layers'),
  reinitLayers: z.int().min(0).default(0).describe('Top layers that start from random weights'),
  evalEvery: z.int().positive().optional().describe('Steps between evaluations (50, or an epoch if that is sooner)'),
  patience: z.int().positive().optional().describe('Stops after this many evaluations without a better F1'),
  warmup: z.number().min(0).max(1).default(0).describe('Share of the steps over which the learning rate rises'),
  decay: z.enum(['none', 'linear']).default('none').describe('How the learning rate falls after the warm-up'),
  weightDecay: z.number().min(0).default(0),
  clipNorm: z.number().min(0).default(0).describe('Largest gradient norm; 0 for no clipping'),
  seed: z.int32().min(0).default(42),
  precision,
  ...windowSettings.shape,
});
export type TrainingSettings = z.infer<typeof trainingSettings>;

export const predictionSettings = z.object({
  precision,
  ...windowSettings.shape,
  /** Whether "no answer" is allowed. Left out, it is for models that were trained with unanswerable questions. */
  abstain: z.boolean().optional(),
  /** How far the no-answer score must exceed the best span's. */
  threshold: z.number().default(0),
});
export type PredictionSettings = z.infer<typeof predictionSettings>;

/** Where a model's files came from. */
export type ModelSource =
  | { kind: 'workspace'; name: string; id: number }
  | { kind: 'folder'; name: string }
  | { kind: 'hub'; name: string; commit: string };

export interface DataUsed {
  id: number;
  name: string;
  fingerprint: string;
  /** Questions that were used, and how many of them by the user's corrected gold. */
  questions: number;
  corrected: number;
}

export interface Hardware {
  device: 'cpu' | 'gpu';
  precision: 'float32' | 'bfloat16';
}

export interface ModelOrigin extends Hardware {
  from: ModelSource;
  data: DataUsed;
  /** The set that picked the checkpoint. */
  validation: DataUsed | null;
  /** Other sets whose questions were kept out of training. */
  alsoHeldOut: number[];
  /** With the window settings and the evaluation interval that were really used. */
  settings: TrainingSettings;
  version: string;
}

export interface PredictedOrigin extends Hardware {
  kind: 'predicted';
  /** Several for an ensemble. */
  models: (ModelSource & Windows & { abstain: boolean })[];
  fingerprint: string;
  settings: PredictionSettings;
  seconds: number;
  version: string;
}

/** Step 0 is the starting model. */
export interface Evaluation {
  step: number;
  em: number;
  f1: number;
}

export interface Curves {
  /** One for each step. */
  losses: number[];
  evaluations: Evaluation[];
}

export interface TrainingSummary {
  steps: number;
  plannedSteps: number;
  windows: number;
  seconds: number;
  /** Of the steps alone, without evaluation. */
  windowsPerSecond: number;
  /** The step of the checkpoint that was kept. */
  bestStep: number;
  /** The starting model's scores and the kept checkpoint's; null without a validation set. */
  start: Evaluation | null;
  best: Evaluation | null;
  abstains: boolean;
  /** What the user should know: questions left out, an early stop, no gain over the starting model. */
  notes: string[];
}

export interface Model extends TrainingSummary {
  id: number;
  name: string;
  createdAt: number;
  origin: ModelOrigin;
  /** Its folder; null once its files were dropped to save space. */
  checkpoint: string | null;
  bytes: number;
}

/** The `detail` of a training job's progress. Losses are averaged down to a few hundred points. */
export interface LiveTraining {
  plannedSteps: number;
  losses: { step: number; loss: number }[];
  evaluations: Evaluation[];
}

/** What can be told of a model without the network. */
export interface ModelFacts {
  kind: ModelSource['kind'];
  /** Null for a hub model that has not been downloaded. */
  local: { layers: number; maxPositions: number; bytes: number } | null;
}

export interface PredictedRun {
  id: number;
  name: string;
  /** Questions that have a prediction; `abstained` of them have "no answer". */
  answered: number;
  abstained: number;
  notes: string[];
}

/** How likely it is that the answer starts, or ends, with this token. */
export interface TokenOdds extends Span {
  startProbability: number;
  endProbability: number;
}

export interface AskedAnswer extends Omit<Prediction, 'key'> {
  model: string;
  /** In the passage's order; tokens with next to no probability are left out. */
  tokens: TokenOdds[];
  /** False when the model has no QA head, so that it answers at random. */
  trained: boolean;
  milliseconds: number;
}

export const trainInput = z.object({
  name: itemName,
  from: modelRef.default(DEFAULT_MODEL),
  datasetId: rowId,
  validationId: rowId.optional(),
  /** Sets that will be reported on. Their questions are kept out of training, as the validation set's are. */
  alsoHeldOut: z.array(rowId).default([]),
  settings: trainingSettings.prefault({}),
});

export const predictInput = z.object({
  name: itemName,
  /** Several models answer together, by the mean of their span probabilities. */
  models: z.array(modelRef).min(1).max(50),
  datasetId: rowId,
  settings: predictionSettings.prefault({}),
});

export const modelCalls = {
  'models.list': returning<Model[]>()(noInput),
  'models.get': returning<Model & Curves>()(byId),
  'models.inspect': returning<ModelFacts>()(z.object({ model: modelRef })),
  /** Hub models must have been downloaded, by the job `download-model`. */
  'models.ask': returning<AskedAnswer[]>()(
    z.object({
      models: z.array(modelRef).min(1).max(MAX_MODELS_ASKED),
      question: z.string().trim().min(1, 'Write a question').max(MAX_ASKED_LENGTH),
      passage: z.string().min(1, 'Write a passage').max(MAX_ASKED_LENGTH),
      settings: predictionSettings.prefault({}),
    }),
  ),
};

export const modelJobs = {
  /** Its curves are left to `models.get`: the list of jobs is read many times a second. */
  train: returning<Model>()(trainInput),
  predict: returning<PredictedRun>()(predictInput),
  'download-model': returning<ModelSource>()(z.object({ model: modelRef })),
};
