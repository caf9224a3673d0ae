import type { InputOf, OutputOf, Signature } from './define.ts';
import { jobCalls } from './jobs.ts';
import { datasetCalls, datasetJobs } from './datasets.ts';
import { modelCalls, modelJobs } from './models.ts';
import { runtimeCalls } from './runtime.ts';
import { reportCalls, reportJobs } from './report.ts';
import { experimentCalls, experimentJobs } from './experiments.ts';
import { runCalls } from './runs.ts';
import { sliceCalls, sliceJobs } from './slices.ts';
import { augmentCalls, augmentJobs } from './augment.ts';
import { upkeepCalls, upkeepJobs } from './upkeep.ts';
import { annotationCalls } from './annotations.ts';
import { sampleJobs } from './sample.ts';
import { robustnessCalls, robustnessJobs } from './robustness.ts';

/** Everything that the window and the command line can ask of the core, and get an answer to at once. */
export const calls = {
  ...augmentCalls,
  ...robustnessCalls,
  ...datasetCalls,
  ...jobCalls,
  ...experimentCalls,
  ...modelCalls,
  ...runtimeCalls,
  ...reportCalls,
  ...runCalls,
  ...sliceCalls,
  ...upkeepCalls,
  ...annotationCalls,
} satisfies Record<string, Signature>;

/** Long work, which is queued, reports progress and can be cancelled. */
export const jobKinds = {
  ...augmentJobs,
  ...robustnessJobs,
  ...datasetJobs,
  ...reportJobs,
  ...experimentJobs,
  ...sliceJobs,
  ...modelJobs,
  ...upkeepJobs,
  ...sampleJobs,
} satisfies Record<string, Signature>;

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = InputOf<(typeof calls)[Name]>;
export type CallOutput<Name extends CallName> = OutputOf<(typeof calls)[Name]>;

export type JobKind = keyof typeof jobKinds;
export type JobInput<Kind extends JobKind> = InputOf<(typeof jobKinds)[Kind]>;
export type JobOutput<Kind extends JobKind> = OutputOf<(typeof jobKinds)[Kind]>;
