/** Adapt: from labelled questions to the best model that a time budget allows, with its verdict on a test set. */
import { z } from 'zod';
import { byId, itemName, noInput, returning, rowId } from './define.ts';
import type { Job } from './jobs.ts';
import type { TrainingSettings } from './model-settings.ts';
import { modelRef, type FittedDecoding } from './models.ts';
import type { Comparison, PairedDifference } from './report.ts';
import { setting } from './setting.ts';

export const MAX_STARTS = 8;

export const adaptSettings = z.object({
  minutes: setting(z.number().positive().max(100_000).default(30), {
    label: 'Time budget, minutes',
    help: 'How long it may take, with its downloads and the test.',
    flag: '--minutes <n>',
  }),
  seed: setting(z.int32().min(0).default(42), {
    label: 'Seed',
    help: 'Fixes which passages are held out, and the trainings.',
    flag: '--seed <n>',
  }),
});

export const adaptInput = adaptSettings.extend({
  /** Of the model that it makes. */
  name: itemName.max(70),
  datasetId: rowId,
  /** Without one, some of the data is set aside. */
  testId: rowId.optional(),
  /** Without any, the good starts that suit the language and the budget. */
  from: z.array(modelRef).max(MAX_STARTS, `At most ${MAX_STARTS} starting models can be tried`).default([]),
  /** Without one, the student or else the first starting model that can be used, untuned. */
  baseline: modelRef.optional(),
  /** Both or neither. The best model then labels these questions, and the result is the student that learns from it. */
  unlabelledId: rowId.optional(),
  student: modelRef.optional(),
});
export type AdaptInput = z.output<typeof adaptInput>;

export interface PlannedStart {
  name: string;
  parameters: number;
  /** 0 for one that is here. */
  downloadBytes: number;
}

export interface AdaptPlan {
  /** In the order in which they are tried. */
  starts: PlannedStart[];
  /** Each is tried only in place of a start that could not be used. */
  reserves: PlannedStart[];
  baseline: PlannedStart;
  student?: PlannedStart;
  downloads: { name: string; bytes: number }[];
  /** The share of the data that is set aside as the test set; 0 when one is given. */
  testShare: number;
  /** The share of the rest that the choices are made on. */
  heldOutShare: number;
  /** What it will do, step by step. */
  steps: string[];
  /** Downloads, starts that are left out, and warnings. */
  notes: string[];
}

/** What a fine-tuning sets. The rest is as `train` has it. */
export type Tuning = Pick<TrainingSettings, 'learningRate' | 'epochs'> & Partial<TrainingSettings>;

export interface Tried {
  /** Its row in the experiment. */
  name: string;
  from: string;
  /** Null for a starting model as it is. */
  tuning: Tuning | null;
  /** On the held-out passages; null where it could not be scored. */
  em: number | null;
  f1: number | null;
  outcome: 'chosen' | 'behind' | 'dropped' | 'failed';
  reason: string;
}

export interface AdaptedModel {
  id: number;
  name: string;
  from: string;
  isTuned: boolean;
  /** The questions that it was fine-tuned on. */
  questions: number;
  /** Those that a student also learnt from, with its teacher's labels. */
  modelLabelled: number;
  parameters: number;
  bytes: number;
  fitted: FittedDecoding;
}

export interface DomainVerdict extends Pick<PairedDifference, 'delta' | 'low' | 'high' | 'verdict'> {
  name: string;
  questions: number;
  /** F1. */
  baseline: number;
  adapted: number;
}

export interface AdaptVerdict {
  /** On the test set: the baseline's, then the model's. */
  runIds: number[];
  baseline: string;
  comparison: Comparison;
  /** Empty for a test set of one domain. */
  domains: DomainVerdict[];
  /** On the test set, with the time to load each model. */
  questionsPerSecond: { baseline: number; adapted: number };
}

/** The model that a student learnt from. It stays in the workspace too. */
export interface AdaptTeacher {
  model: AdaptedModel;
  /** Against the same baseline as the student's. */
  verdict: AdaptVerdict | null;
}

export interface AdaptationSummary {
  /** That of the experiment underneath. */
  id: number;
  experiment: string;
  input: AdaptInput;
  isDone: boolean;
}

export interface Adaptation extends AdaptationSummary {
  plan: AdaptPlan;
  /** Spent so far, without pauses. */
  seconds: number;
  isStopping: boolean;
  tried: Tried[];
  /** For each of `tried`, its run on the held-out passages. */
  heldOutRunIds: (number | null)[];
  /** Each is null until it is made, and again once it is deleted. */
  model: AdaptedModel | null;
  verdict: AdaptVerdict | null;
  teacher: AdaptTeacher | null;
  notes: string[];
}

export const adaptCalls = {
  /** Changes nothing and downloads no weights. A machine that has run no job yet is first timed. */
  'adapt.plan': returning<AdaptPlan>()(adaptInput),
  /** Goes on with an unfinished adaptation that has the same input. The job's input has the adaptation's id. */
  'adapt.start': returning<Job>()(adaptInput),
  /** Ends the search. The best model so far is still kept and tested, by the job that this gives. */
  'adapt.stop': returning<Job>()(byId),
  /** Newest first. */
  'adapt.list': returning<AdaptationSummary[]>()(noInput),
  'adapt.get': returning<Adaptation>()(byId),
};

export const adaptJobs = {
  adapt: returning<{ model: string }>()(byId),
};

export const adaptationIdOf = ({ input }: Pick<Job, 'input'>): number => (input as { id: number }).id;
