/** What surrounds a training: its form, what it has saved when it stops, and whether it helped. */
import { z } from 'zod';
import { itemKind, noInput, returning, rowId } from './define.ts';
import { trainingSettings, type TrainingSettings } from './model-settings.ts';
import { modelRef, type Evaluation, type Model, type ModelRef } from './models.ts';

/** The jobs that hold a training, which stopping them offers to keep. */
export const holdsTraining = ({ kind }: { kind: string }): boolean => ['train', 'rerun', 'sample.tune'].includes(kind);

/** What an unfinished job has on disk. */
export interface SavedWork {
  jobId: number;
  bytes: number;
  /** What keeping it would make a model of; null when no step was saved. */
  training: {
    name: string;
    steps: number;
    plannedSteps: number;
    /** The starting model's scores and the best since. Without a best, the latest weights are kept. */
    start: Evaluation | null;
    best: Evaluation | null;
  } | null;
}

export interface TrainingChoices {
  from: ModelRef;
  /** Null when no dataset can be trained on. */
  datasetId: number | null;
  validationId: number | null;
  teacherRunId?: number;
  settings: TrainingSettings;
}

/** By field, in words for the form. */
export type ModelMistakes = Partial<Record<'model' | keyof TrainingSettings, string>>;

/** The set on which to ask whether a training helped. */
export interface TestSet {
  datasetId: number;
  /** It picked the checkpoint, so the verdict is corrected for that. */
  picked: boolean;
}

export interface BeforeAndAfter {
  /** What to judge by: the corrected gold where the set got labels here. */
  gold: 'imported' | 'corrected';
  datasetId: number;
  runIds: [before: number, after: number];
}

const byJob = z.object({ jobId: rowId });

export const trainingCalls = {
  'trainings.saved': returning<SavedWork[]>()(noInput),
  /** Stops the job, wherever it runs, and makes a model of its best checkpoint so far. */
  'trainings.keep': returning<Model>()(byJob),
  /** Cancels the job and removes what it has saved. Cancelling alone removes nothing. */
  'trainings.discard': returning<void>()(byJob),

  /** What the user last chose, as far as it still holds. `datasetId` is a training set that they have chosen since. */
  'trainings.suggest': returning<TrainingChoices>()(z.object({ datasetId: rowId.optional() })),
  'predictions.suggest': returning<{ model: ModelRef; datasetId: number | null }>()(noInput),

  /** These three say what starting the job would refuse, and null or nothing when it would not. */
  'trainings.checkName': returning<string | null>()(z.object({ kind: itemKind, name: z.string() })),
  'trainings.checkData': returning<{ mistake: string | null; notes: string[] }>()(
    z.object({ datasetId: rowId, validationId: rowId }),
  ),
  /** A model that is not downloaded is looked up on the hub only with `askHub`, which fetches no weights. */
  'trainings.checkModel': returning<ModelMistakes>()(
    z.object({ model: modelRef, settings: trainingSettings.prefault({}), askHub: z.boolean().default(false) }),
  ),

  /** Null when the model learnt from every labelled set. */
  'models.testSet': returning<TestSet | null>()(z.object({ modelId: rowId })),
  /** The run, with a run of the model that it was trained from before it, or of one trained from it after it. */
  'runs.beforeAndAfter': returning<number[]>()(z.object({ runId: rowId })),
};

export const trainingJobs = {
  /** Predicts with a model's starting model and with itself, unless such runs exist. By default on its test set. */
  'did-it-help': returning<BeforeAndAfter>()(z.object({ modelId: rowId, datasetId: rowId.optional() })),
};
