import type { calls, jobKinds } from '../contract/index.ts';
import type { Handlers, Runners } from './define.ts';
import { jobHandlers } from './jobs/handlers.ts';
import { datasetHandlers, datasetRunners } from './datasets/handlers.ts';
import { modelHandlers, modelRunners } from './models/handlers.ts';
import { runtimeHandlers } from './models/runtime.ts';
import { reportHandlers, reportRunners } from './report/handlers.ts';
import { experimentHandlers, experimentRunners } from './experiments/handlers.ts';
import { runHandlers } from './runs/handlers.ts';
import { sliceRunners } from './slices/export.ts';
import { sliceHandlers } from './slices/handlers.ts';
import { augmentHandlers, augmentRunners } from './augment/handlers.ts';
import { upkeepHandlers, upkeepRunners } from './upkeep/handlers.ts';
import { annotationHandlers } from './annotations/handlers.ts';
import { sampleRunners } from './sample.ts';
import { robustnessHandlers, robustnessRunners } from './augment/robustness.ts';

export const handlers: Handlers<typeof calls> = {
  ...augmentHandlers,
  ...robustnessHandlers,
  ...datasetHandlers,
  ...jobHandlers,
  ...experimentHandlers,
  ...modelHandlers,
  ...runtimeHandlers,
  ...reportHandlers,
  ...runHandlers,
  ...sliceHandlers,
  ...upkeepHandlers,
  ...annotationHandlers,
};

export const runners: Runners<typeof jobKinds> = {
  ...augmentRunners,
  ...robustnessRunners,
  ...datasetRunners,
  ...reportRunners,
  ...experimentRunners,
  ...sliceRunners,
  ...modelRunners,
  ...upkeepRunners,
  ...sampleRunners,
};
