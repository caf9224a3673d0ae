import { z } from 'zod';
import { returning, rowId } from './define.ts';

/** What a run was made from: a file, a model with its settings, or other runs. */
export type RunOrigin = object;

export interface RunCounts {
  /** Questions of the dataset with a prediction, "no answer" included. */
  answered: number;
  /** Questions without one. They score 0. */
  missing: number;
  /** Predictions for ids that the dataset does not have. */
  unknown: number;
}

export interface Run extends RunCounts {
  id: number;
  name: string;
  datasetId: number;
  dataset: string;
  modelId: number | null;
  model: string | null;
  /** Milliseconds since 1970. */
  createdAt: number;
  origin: RunOrigin;
  /** In percent, against the imported gold; null when the dataset has none. */
  em: number | null;
  f1: number | null;
}

export const runCalls = {
  /** Oldest first. */
  'runs.list': returning<Run[]>()(z.object({ datasetId: rowId.optional() })),
};
