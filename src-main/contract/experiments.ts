import { z } from 'zod';
import type { Difference } from '../qa/statistics/sample.ts';
import type { Spread } from '../qa/statistics/seeds.ts';
import type { Verdict } from '../qa/statistics/verdict.ts';
import { byId, filePath, itemName, noInput, returning, rowId } from './define.ts';
import { experimentSpec, startingModel, type ExperimentSpec } from './experiment-file.ts';
import type { Job } from './jobs.ts';
import type { Evaluation, LiveTraining } from './models.ts';
import type { Run } from './runs.ts';

/** One row with one seed. It waits again when one of its runs is deleted. */
export interface Trial {
  id: number;
  /** The name of its row. */
  row: string;
  /** Null where nothing depends on the seed. */
  seed: number | null;
  state: 'waiting' | 'done' | 'failed';
  failure: string | null;
  /** Null without training. */
  modelId: number | null;
  /** Of its checkpoint; 0 once that is dropped. */
  bytes: number;
  /** Over all its stages, shared ones included. */
  steps: number;
  seconds: number;
  /** One for each evaluation set, once it is done. */
  runs: TrialRun[];
}

export interface TrialRun extends Pick<Run, 'id' | 'name' | 'dataset' | 'em' | 'f1'> {
  /** Whether this set picked a checkpoint on the way, which flatters the score. */
  picked: boolean;
}

export interface ExperimentSummary {
  id: number;
  name: string;
  createdAt: number;
  planned: number;
  done: number;
  failed: number;
}

export interface Experiment extends ExperimentSummary {
  spec: ExperimentSpec;
  /** The names of its evaluation sets. */
  sets: string[];
  trials: Trial[];
  /** Of the checkpoints that it made and still keeps. */
  bytes: number;
  /** Whether golds were corrected or variants rejected in its data after it was made. It does not use those. */
  editedSince: boolean;
  /** What its trainings reported, such as questions that were left out. */
  notes: string[];
}

/** The `detail` of an experiment's progress. */
export interface LiveTrial {
  trialId: number;
  training: LiveTraining | null;
}

export interface Estimate {
  trials: { row: string; seed: number | null; settings: Record<string, string | null> }[];
  rows: string[];
  /** Work that several trials share counts once. */
  trainings: number;
  /** Those of them that this workspace has done already. */
  reused: number;
  augmentations: number;
  /** Of the work that is left; null while a dataset is not chosen. */
  steps: number | null;
  seconds: number | null;
  /** In bytes: at the most while it runs, and at the end. */
  disk: { peak: number; kept: number; free: number };
  /** Checkpoints that will be dropped. */
  dropped: number;
  /** The fields that must be given before it can start. */
  needs: ('data' | 'val')[];
  /** The same in words. */
  summary: string[];
}

export interface ResultRow {
  name: string;
  /** Its name, or nothing where that only repeats its values. */
  label: string;
  /** Of the settings that vary; null where one does not apply. */
  values: (string | null)[];
  /** The runs of its finished trials, in the order of the seeds. */
  runIds: number[];
  planned: number;
  em: Spread | null;
  f1: Spread | null;
  picked: boolean;
  /** This row minus the baseline, over the same questions. */
  gain: Gain | null;
  /** Means over seeds. */
  steps: number | null;
  seconds: number | null;
  /** Of the last stage; null without training. */
  bestStep: number | null;
  batchSize: number | null;
}

export interface Gain {
  em: Difference;
  f1: Difference;
  /** Of F1, with Holm's correction for the number of rows. */
  verdict: Verdict;
  /** False when a side that is trained has only one seed, or a fixed one. */
  seedsMeasured: boolean;
}

export interface Results {
  name: string;
  /** The evaluation sets, and the index of the one that these results are on. */
  sets: string[];
  set: number;
  /** Scored ones. */
  questions: number;
  passages: number;
  baseline: string;
  settings: string[];
  rows: ResultRow[];
}

/** A row's last stage, averaged over its seeds. Scores are on the set that picks checkpoints. */
export interface RowCurves {
  row: string;
  losses: { step: number; loss: number }[];
  evaluations: Evaluation[];
}

export interface SeedNoise {
  /** Whether any of the runs has another seed of its set-up. */
  measured: boolean;
  /** The questions on which the seeds of one set-up answer differently. */
  unstable: number[];
}

/** How a run was made, from the data and the starting model on. */
export interface RunRecord {
  steps: { title: string; facts: [name: string, value: string][] }[];
  /** Why it cannot be made again; null if it can. */
  obstacle: string | null;
}

export interface Rerun extends Run {
  /** Questions whose answer is not the one of the run that was repeated. */
  differ: number;
}

export const RESULT_FORMATS = { csv: 'CSV', md: 'Markdown', tex: 'LaTeX' };
export type ResultFormat = keyof typeof RESULT_FORMATS;

const overrides = z.object({
  from: startingModel.optional(),
  data: itemName.optional(),
  val: itemName.optional(),
  set: z.record(z.string(), z.string()).default({}),
});
export type Overrides = z.infer<typeof overrides>;

const bySpec = z.object({ spec: experimentSpec });
const resultsInput = byId.extend({ set: z.int().min(0).default(0), baseline: z.string().optional() });

export const experimentCalls = {
  'experiments.presets': returning<ExperimentSpec[]>()(noInput),
  /** Reads a file or a preset, with some of it overridden. The values of `set` are YAML. */
  'experiments.read': returning<ExperimentSpec>()(overrides.extend({ source: filePath })),
  'experiments.save': returning<void>()(bySpec.extend({ file: filePath })),
  /** Changes nothing and downloads nothing. */
  'experiments.estimate': returning<Estimate>()(bySpec),
  /** Gives the experiment of that name if it differs in no more than its seeds, with the new seeds added. */
  'experiments.create': returning<Experiment>()(bySpec),
  /** Gives the job that runs its waiting trials, with failed ones in `retry` among them. */
  'experiments.start': returning<Job>()(
    byId.extend({ retry: z.array(rowId).default([]), addSeeds: experimentSpec.shape.seeds.unwrap().optional() }),
  ),
  'experiments.list': returning<ExperimentSummary[]>()(noInput),
  'experiments.get': returning<Experiment>()(byId),
  /** The disk that the saved states of its half-done trainings take. */
  'experiments.stateBytes': returning<number>()(byId),
  /** Its datasets, models and runs stay. */
  'experiments.remove': returning<void>()(byId),
  'experiments.results': returning<Results>()(resultsInput),
  'experiments.curves': returning<RowCurves[]>()(byId.extend({ rows: z.array(z.string()) })),
  /** The file's extension gives the format. */
  'experiments.export': returning<void>()(resultsInput.extend({ file: filePath })),
  'experiments.seedNoise': returning<SeedNoise>()(
    z.object({ runIds: z.array(rowId), questionIds: z.array(rowId), normalized: z.boolean().default(false) }),
  ),
  'experiments.record': returning<RunRecord>()(z.object({ runId: rowId })),
};

export const experimentJobs = {
  /** Fails at its end if a trial did. Retrying the job retries those. */
  experiment: returning<ExperimentSummary>()(byId),
  /** Trains and predicts again as a run's record says. */
  rerun: returning<Rerun>()(z.object({ runId: rowId, name: itemName })),
  /** Models are combined by `predict`. */
  vote: returning<Run>()(
    z.object({
      name: itemName,
      runIds: z
        .array(rowId)
        .min(2, 'A vote needs two runs or more')
        .max(100)
        .refine((ids) => new Set(ids).size === ids.length, 'A run is named twice'),
    }),
  ),
};
