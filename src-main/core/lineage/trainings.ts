/** What each model learnt from, and which questions picked its checkpoint. */
import type { ModelSource } from '../../contract/models.ts';
import { passageMark, questionMark, type Mark } from '../../domain/marks.ts';
import type { Passage } from '../../domain/types.ts';
import { transaction, type Db } from '../../store/database.ts';
import * as trainings from '../../store/lineage/trainings.ts';
import { batches } from '../jobs/batches.ts';
import { checkpointFolder } from '../workspace/folders.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { weightsDigest } from './content.ts';
import { Families } from './families.ts';

/** A model as the user named it, and where its files are. */
export interface LocatedModel {
  source: ModelSource;
  checkpoint: { folder: string };
}

export interface FinishedTraining {
  /** Its checkpoint is in its folder. */
  modelId: number;
  /** What `trainingOf` gave for its starting model. */
  parentId: number | null;
  learnt: Iterable<Passage>;
  /** The validation questions, and how many checkpoints were scored on them. */
  picking: { passages: Iterable<Passage>; checkpointsTried: number } | null;
}

/** The id of the model that these weights were trained as in this workspace, even if they come from a copy of it. */
export async function trainingOf(
  workspace: Workspace,
  { source, checkpoint }: LocatedModel,
  signal: AbortSignal,
): Promise<number | null> {
  const { db } = workspace;
  if (source.kind === 'workspace') return source.id;
  if (!trainings.hasTrainings(db)) return null;
  for (const id of trainings.undigestedModels(db)) {
    // A checkpoint that has gone missing is the twin of nothing.
    const digest = await weightsDigest(workspace, checkpointFolder(workspace, id)).catch(() => '');
    trainings.setWeights(db, id, digest);
    signal.throwIfAborted();
  }
  return trainings.trainingWithWeights(db, await weightsDigest(workspace, checkpoint.folder, signal)) ?? null;
}

async function marksOf(passages: Iterable<Passage>, signal: AbortSignal): Promise<Mark[]> {
  const marks: Mark[] = [];
  for await (const batch of batches(passages, { signal })) {
    for (const { text, questions } of batch) {
      const passage = passageMark(text);
      for (const question of questions) marks.push(questionMark(passage, question.text));
    }
  }
  return marks;
}

/** Call it before the model is ready. Every question that it was given counts as learnt, whether a step drew it or not. */
export async function recordTraining(
  workspace: Workspace,
  { modelId, parentId, learnt, picking }: FinishedTraining,
  signal: AbortSignal,
): Promise<void> {
  const { db } = workspace;
  const weights = await weightsDigest(workspace, checkpointFolder(workspace, modelId), signal);
  const learntMarks = await marksOf(learnt, signal);
  const pickingMarks = picking && (await marksOf(picking.passages, signal));
  transaction(db, () =>
    trainings.saveTraining(db, {
      modelId,
      parentId,
      weights,
      learnt: trainings.saveQuestionSet(db, learntMarks),
      pickedOn: pickingMarks && trainings.saveQuestionSet(db, pickingMarks),
      checkpointsTried: picking?.checkpointsTried ?? 0,
    }),
  );
}

const MARKS_PER_STEP = 10_000;

/** The families of the questions in these sets, as they stand today. */
export function* familiesIn(db: Db, setIds: number[]): Generator<void, Set<Mark>> {
  const families = new Families(db);
  const roots = new Set<Mark>();
  for (const id of new Set(setIds)) {
    for (const [place, mark] of trainings.readQuestionSet(db, id).entries()) {
      roots.add(families.rootOf(mark));
      if (place % MARKS_PER_STEP === 0) yield;
    }
  }
  return roots;
}
