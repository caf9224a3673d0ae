/** Adds, rewrites or deletes one written question, in its dataset or in a copy of that. */
import { hash } from 'node:crypto';
import type { NewQuestion } from '../../contract/annotations.ts';
import type { Dataset, DatasetOrigin, NotedPassage } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { NotedQuestion, RawFields } from '../../domain/types.ts';
import type { Db } from '../../store/database.ts';
import { recountDataset } from '../../store/dataset-counts.ts';
import { questionFinder } from '../../store/dataset-questions.ts';
import { datasetWriter } from '../../store/dataset-writer.ts';
import { describeDataset, getDataset, readNotedPassages } from '../../store/datasets.ts';
import * as written from '../../store/written.ts';
import { createDataset } from '../datasets/create.ts';
import { indexQuestions } from '../datasets/facts.ts';
import { Survey } from '../datasets/survey.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { traceDataset, traceEditedQuestion, traceWrittenQuestion } from '../lineage/families.ts';
import { takeStepsAtOnce } from '../lineage/steps.ts';
import { discardItem } from '../workspace/discard.ts';
import { freeName, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { addMetadata } from './written-metadata.ts';
import { latestOf } from './written-sets.ts';

const { WRITTEN } = written;

export interface WrittenQuestion extends NewQuestion {
  meta?: RawFields;
}

/** A question with the dataset that has it, as the history keeps it. */
export interface PlacedQuestion extends WrittenQuestion {
  datasetId: number;
  /** Of a deleted question: what went with it. */
  attached?: written.Attached;
}

/** An edit has both sides, on one passage. */
export interface QuestionChange<Side = WrittenQuestion & Partial<PlacedQuestion>> {
  from: Side | null;
  to: Side | null;
}

/** Runs in the transaction that makes the change. */
export type Recorder = (made: QuestionChange<PlacedQuestion>) => void;

/** Another wording is another id, so that no file of predictions answers the wrong one. */
export const keyOf = ({ passage, question }: Pick<NewQuestion, 'passage' | 'question'>): string =>
  `${WRITTEN}-${hash('sha256', JSON.stringify([passage.text, question])).slice(0, 12)}`;

function toQuestion(input: WrittenQuestion): NotedQuestion {
  const { passage, spans, unanswerable } = input;
  const answers = [...new Set(spans.map(({ start, end }) => passage.text.slice(start, end)))];
  const state = unanswerable ? 'unanswerable' : spans.length > 0 ? 'answered' : 'unlabelled';
  return { key: keyOf(input), text: input.question, state, answers, spans, meta: input.meta };
}

const toPassage = (input: WrittenQuestion): NotedPassage => ({
  ...input.passage,
  domain: WRITTEN,
  questions: [toQuestion(input)],
});

/** As they would be stored: a passage that is there already takes the question. */
function* withPassage(passages: Iterable<NotedPassage>, added: NotedPassage): Generator<NotedPassage> {
  let isPlaced = false;
  for (const passage of passages) {
    const isSame = passage.domain === added.domain && passage.title === added.title && passage.text === added.text;
    isPlaced ||= isSame;
    yield isSame ? { ...passage, questions: [...passage.questions, ...added.questions] } : passage;
  }
  if (!isPlaced) yield added;
}

function* changed(passages: Iterable<NotedPassage>, { from, to }: QuestionChange): Generator<NotedPassage> {
  if (!from) return yield* withPassage(passages, toPassage(to!));
  const key = keyOf(from);
  for (const passage of passages) {
    const questions = passage.questions.flatMap((question) => {
      if (question.key !== key) return [question];
      return to ? [{ ...question, ...toQuestion(to) }] : [];
    });
    if (questions.length > 0) yield { ...passage, questions };
  }
}

function trace(db: Db, questionId: number, { from, to }: QuestionChange): void {
  traceWrittenQuestion(db, questionId, to!.editedFrom);
  if (from) traceEditedQuestion(db, questionId, toQuestion(from));
}

function placedIn({ id, name }: Dataset, { from, to }: QuestionChange): QuestionChange<PlacedQuestion> {
  const place = { dataset: name, datasetId: id, attached: undefined };
  return { from: from && { ...from, ...place }, to: to && { ...to, ...place } };
}

function insertQuestion(workspace: Workspace, datasetId: number, added: NonNullable<QuestionChange['to']>): number {
  const writer = datasetWriter(workspace.db, datasetId);
  const id = writer.addQuestion(writer.addPassage(toPassage(added)), WRITTEN, toQuestion(added));
  if (added.meta) addMetadata(workspace, datasetId, id, added.meta);
  if (added.attached && added.datasetId === datasetId) written.reattach(workspace.db, id, added.attached);
  return id;
}

/** Call it in a transaction. Gives what a deleted question took along. */
function changeRows(workspace: Workspace, datasetId: number, change: QuestionChange): written.Attached | undefined {
  const { db } = workspace;
  const { from, to } = change;
  const earlierId = from && questionFinder(db, datasetId)(keyOf(from))!;
  if (!to) return written.removeQuestion(db, earlierId!);
  if (earlierId !== null) written.rewriteQuestion(db, earlierId, toQuestion(to));
  const id = earlierId ?? insertQuestion(workspace, datasetId, to);
  indexQuestions(db, [id]);
  takeStepsAtOnce(traceDataset(db, datasetId, false));
  trace(db, id, change);
  return undefined;
}

/** Tells whether it did: while the dataset was surveyed, another process may have changed it or begun to use it. */
async function changeInPlace(
  workspace: Workspace,
  target: Dataset,
  change: QuestionChange,
  record: Recorder,
): Promise<boolean> {
  const { db } = workspace;
  // A copy of a large dataset takes too long to survey in a transaction.
  const survey = new Survey();
  const passages = changed(readNotedPassages(db, target.id), change);
  await forEachInTurns(passages, (passage) => survey.add(passage), { signal: workspace.stopping });
  return workspace.write(['dataset', 'annotation'], () => {
    const now = getDataset(db, target.id);
    const isChanged = now?.fingerprint !== target.fingerprint || now.scoring !== target.scoring;
    if (isChanged || written.isInUse(db, target.id)) return false;
    const made = placedIn(target, change);
    const attached = changeRows(workspace, target.id, change);
    record({ ...made, from: made.from && { ...made.from, attached } });
    if (survey.questions === 0) discardItem(workspace, 'dataset', target.id);
    else {
      // The question that went may have been the only unanswerable one.
      const isFromSquad2 = target.parentId !== null && getDataset(db, target.parentId)?.scoring === 'squad2';
      const mayBeSquad1 = change.from?.unanswerable && target.scoring === 'squad2' && !isFromSquad2;
      describeDataset(db, target.id, survey.finish(mayBeSquad1 ? 'squad1' : target.scoring));
      recountDataset(db, target.id);
    }
    return true;
  });
}

function changeInNewSet(
  workspace: Workspace,
  target: Dataset | undefined,
  change: QuestionChange,
  record: Recorder,
): Promise<Dataset> {
  const { db } = workspace;
  const { dataset, passagesFrom } = (change.to ?? change.from)!;
  if (!change.to && target?.questions === 1) {
    throw new UserError(
      'refused',
      `It is the only question of "${target.name}", which is in use. Delete the dataset instead.`,
    );
  }
  const source = passagesFrom === undefined ? undefined : getDataset(db, passagesFrom);
  const origin: DatasetOrigin = {
    kind: WRITTEN,
    summary: target
      ? `${target.name}, with questions written here`
      : `Questions written here${source ? `, on the passages of ${source.name}` : ''}`,
    passagesFrom: target?.origin.kind === WRITTEN ? target.origin.passagesFrom : passagesFrom,
  };
  // The copy of the copy "mine-2" is "mine-3".
  const isCopy = target?.origin.kind === WRITTEN && target.parentId !== null;
  const name = freeName(workspace, 'dataset', isCopy ? target.name.replace(/-\d+$/, '') : dataset);
  const passages = changed(target ? editedDataset(workspace, target.id).passages : [], change);
  const job: JobContext = { signal: workspace.stopping, report() {}, scratch: workspace.folder };
  const create = (): Promise<Dataset> =>
    createDataset(
      workspace,
      { name, origin, parentId: target?.id, scoring: (target ?? source)?.scoring },
      passages,
      job,
    );
  return together(workspace, create, (made) =>
    workspace.write('annotation', () => {
      if (change.to) trace(db, questionFinder(db, made.id)(keyOf(change.to))!, change);
      record(placedIn(made, change));
    }),
  );
}

function requireFit(db: Db, target: Dataset | undefined, { from, to }: QuestionChange): void {
  const holds = (question: NewQuestion): boolean =>
    target !== undefined && questionFinder(db, target.id)(keyOf(question)) !== undefined;
  if (from && !holds(from)) {
    throw new UserError(
      'refused',
      `"${target?.name ?? from.dataset}" no longer holds the question "${from.question}".`,
    );
  }
  if (to && holds(to) && to.question !== from?.question) {
    throw new UserError('conflict', `"${target!.name}" holds this question on this passage already.`);
  }
}

/**
 * A dataset that was imported, or that anything was made from, never changes: a copy of it takes the change. So a run
 * stays with the wording that it answered. Gives the dataset that took it, as it was before if it went with its last
 * question.
 */
export async function changeQuestion(workspace: Workspace, change: QuestionChange, record: Recorder): Promise<Dataset> {
  const { db } = workspace;
  const target = latestOf(workspace, (change.to ?? change.from)!.dataset);
  requireFit(db, target, change);
  if (target?.origin.kind !== WRITTEN || written.isInUse(db, target.id)) {
    return changeInNewSet(workspace, target, change, record);
  }
  if (!(await changeInPlace(workspace, target, change, record))) return changeQuestion(workspace, change, record);
  return getDataset(db, target.id) ?? { ...target, questions: 0 };
}
