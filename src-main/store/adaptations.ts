/** An adaptation is an experiment that adds its own rows. Its record lies beside the experiment's specification. */
import type { AdaptInput, AdaptPlan, Tried, Tuning } from '../contract/adapt.ts';
import type { FittedDecoding } from '../contract/models.ts';
import type { Db } from './database.ts';

/** A row of the experiment. It is under way until it has a run or a problem. */
export interface Attempt {
  name: string;
  from: string;
  tuning: Tuning | null;
  runId?: number;
  modelId?: number;
  problem?: string;
}

/** Seconds that work was expected to take, and took. */
export type Pace = Record<'prediction' | 'training', { guessed: number; taken: number }>;

export interface AdaptRecord {
  input: AdaptInput;
  plan: AdaptPlan;
  /** This machine's when it was planned. The pace corrects them. */
  speeds: Record<'prediction' | 'training', number>;
  pace: Pace;
  seconds: number;
  isStopping: boolean;
  stagesDone: string[];
  isDone: boolean;
  /** Dataset ids. `labels` is `fit` and `heldOut` together. */
  sets?: Record<'labels' | 'fit' | 'heldOut' | 'test', number>;
  attempts: Attempt[];
  /** The attempts that have ended, as last judged. It outlives their runs. */
  tried: Tried[];
  fitted?: FittedDecoding;
  /** Once begun, that training goes on after a pause, however little time is left. */
  isRetraining?: boolean;
  /** The winner, trained on all labels. */
  retrainedId?: number;
  /** The winner, where a student is to learn from it: the questions that it labels, its labels, and its test. */
  teacher?: { modelId: number; labelledId?: number; labelsRunId?: number; runId?: number };
  /** Settled before the student's training begins, so that it goes on after a pause. */
  studentTuning?: Tuning;
  modelId?: number;
  /** On the test set. */
  baselineRun?: { id: number; model: string };
  runId?: number;
  notes: string[];
}

export interface StoredAdaptation extends AdaptRecord {
  id: number;
  experiment: string;
}

/** Newest first. */
export function listAdaptations(db: Db, id?: number): StoredAdaptation[] {
  const select = db.prepare<[number | null], { id: number; experiment: string; record: string }>(`
    SELECT id, name AS experiment, spec -> 'adaptation' AS record FROM experiments
    WHERE id = ifnull(?, id) AND record IS NOT NULL ORDER BY id DESC`);
  return select.all(id ?? null).map(({ record, ...row }) => ({ ...(JSON.parse(record) as AdaptRecord), ...row }));
}

export const getAdaptation = (db: Db, id: number): StoredAdaptation | undefined => listAdaptations(db, id).at(0);

/** Call it in a transaction. Fields that are not given stay, so a request to stop from another process is not lost. */
export function saveAdaptation(db: Db, id: number, changes: Partial<AdaptRecord>): void {
  const update = db.prepare(`UPDATE experiments SET spec = json_set(spec, '$.adaptation.' || ?, json(?)) WHERE id = ?`);
  for (const [field, value] of Object.entries(changes)) update.run(field, JSON.stringify(value), id);
}
