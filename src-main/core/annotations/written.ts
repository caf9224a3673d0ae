/** New questions, written on any passage into a dataset that can be trained on. */
import { hash } from 'node:crypto';
import type { AddedQuestion, NewQuestion } from '../../contract/annotations.ts';
import type { Dataset, NotedPassage } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { distinctSpans } from '../../domain/gold.ts';
import type { Passage, Question } from '../../domain/types.ts';
import { pushStep } from '../../store/annotation-history.ts';
import { questionFinder } from '../../store/annotations.ts';
import type { Db } from '../../store/database.ts';
import { recountDataset } from '../../store/dataset-counts.ts';
import { datasetWriter } from '../../store/dataset-writer.ts';
import { describeDataset, getDataset, listDatasets, readNotedPassages } from '../../store/datasets.ts';
import { isInUse, removeQuestion, WRITTEN } from '../../store/written.ts';
import { createDataset } from '../datasets/create.ts';
import { indexQuestions } from '../datasets/facts.ts';
import { Survey } from '../datasets/survey.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { traceDataset, traceWrittenQuestion } from '../lineage/families.ts';
import { takeStepsAtOnce } from '../lineage/steps.ts';
import { discardItem } from '../workspace/discard.ts';
import { requireDataset, freeName, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { checkSpan } from './questions.ts';

/** A question with the dataset that took it, as the history keeps it. */
export type PlacedQuestion = NewQuestion & { datasetId: number };

const keyOf = ({ passage, question }: NewQuestion): string =>
  `${WRITTEN}-${hash('sha256', JSON.stringify([passage.text, question])).slice(0, 12)}`;

function toQuestion(input: NewQuestion): Question {
  const { passage, unanswerable } = input;
  const spans = distinctSpans(input.spans.map((span) => checkSpan(passage.text, span)));
  if (unanswerable === spans.length > 0) {
    throw new UserError('usage', 'A new question needs either an answer in its passage, or to be marked unanswerable.');
  }
  const answers = [...new Set(spans.map(({ start, end }) => passage.text.slice(start, end)))];
  return { key: keyOf(input), text: input.question, state: unanswerable ? 'unanswerable' : 'answered', answers, spans };
}

export const writtenDatasets = ({ db }: Workspace): Dataset[] =>
  listDatasets(db)
    .filter(({ origin }) => origin.kind === WRITTEN)
    .reverse();

/** The dataset of that name or, when questions for it went to a copy, the latest such copy. */
function latestOf(workspace: Workspace, name: string): Dataset | undefined {
  let latest = listDatasets(workspace.db).find((dataset) => dataset.name === name);
  for (const copy of writtenDatasets(workspace).reverse()) if (copy.parentId === latest?.id) latest = copy;
  return latest;
}

/** Runs in the transaction that places or withdraws the question. */
type Recorder = (placed: PlacedQuestion) => void;

/** What a dataset's counts and fingerprint will be. A copy of a large one takes too long for a transaction. */
async function surveyOf(workspace: Workspace, passages: Iterable<NotedPassage>): Promise<Survey> {
  const survey = new Survey();
  await forEachInTurns(passages, (passage) => survey.add(passage), { signal: workspace.stopping });
  return survey;
}

/** As they would be stored: a passage that is there already takes the question. */
function* withPassage(passages: Iterable<NotedPassage>, added: Passage): Generator<NotedPassage> {
  let isPlaced = false;
  for (const passage of passages) {
    const isSame = passage.domain === added.domain && passage.title === added.title && passage.text === added.text;
    isPlaced ||= isSame;
    yield isSame ? { ...passage, questions: [...passage.questions, ...added.questions] } : passage;
  }
  if (!isPlaced) yield added;
}

function* withoutQuestion(passages: Iterable<NotedPassage>, key: string): Generator<NotedPassage> {
  for (const passage of passages) {
    const questions = passage.questions.filter((question) => question.key !== key);
    if (questions.length > 0) yield { ...passage, questions };
  }
}

const isUnchanged = (db: Db, { id, fingerprint }: Dataset): boolean => getDataset(db, id)?.fingerprint === fingerprint;

/** A dataset that was imported, or that anything was made from, never changes: a copy of it takes the question. */
async function placeQuestion(workspace: Workspace, input: NewQuestion, record: Recorder): Promise<Dataset> {
  const { db } = workspace;
  const question = toQuestion(input);
  const passage: Passage = { ...input.passage, domain: WRITTEN, questions: [question] };
  const target = latestOf(workspace, input.dataset);
  if (target && questionFinder(db, target.id)(question.key) !== undefined) {
    throw new UserError('conflict', `"${target.name}" holds this question on this passage already.`);
  }

  if (target?.origin.kind === WRITTEN && !isInUse(db, target.id)) {
    const survey = await surveyOf(workspace, withPassage(readNotedPassages(db, target.id), passage));
    const isAppended = workspace.write(['dataset', 'annotation'], () => {
      if (isInUse(db, target.id) || !isUnchanged(db, target)) return false;
      const writer = datasetWriter(db, target.id);
      const questionId = writer.addQuestion(writer.addPassage(passage), passage.domain, question);
      indexQuestions(db, [questionId]);
      takeStepsAtOnce(traceDataset(db, target.id, false));
      traceWrittenQuestion(db, questionId, input.editedFrom);
      describeDataset(db, target.id, survey.finish(target.scoring));
      recountDataset(db, target.id);
      record({ ...input, dataset: target.name, datasetId: target.id });
      return true;
    });
    return isAppended ? requireDataset(workspace, target.id) : placeQuestion(workspace, input, record);
  }

  function* passages(): Generator<Passage> {
    if (target) yield* editedDataset(workspace, target.id).passages;
    yield passage;
  }
  const summary = target ? `${target.name}, with questions written here` : 'Questions written here';
  const name = freeName(workspace, 'dataset', input.dataset);
  const job: JobContext = { signal: workspace.stopping, report() {}, scratch: workspace.folder };
  const create = (): Promise<Dataset> =>
    createDataset(workspace, { name, origin: { kind: WRITTEN, summary }, parentId: target?.id }, passages(), job);
  return together(workspace, create, (made) =>
    workspace.write('annotation', () => {
      traceWrittenQuestion(db, questionFinder(db, made.id)(question.key)!, input.editedFrom);
      record({ ...input, dataset: made.name, datasetId: made.id });
    }),
  );
}

export async function withdrawQuestion(workspace: Workspace, placed: PlacedQuestion, record: Recorder): Promise<void> {
  const { db } = workspace;
  const dataset = getDataset(db, placed.datasetId);
  if (!dataset) {
    throw new UserError('refused', `The question cannot be taken back, since "${placed.dataset}" was deleted.`);
  }
  const key = keyOf(placed);
  const survey = await surveyOf(workspace, withoutQuestion(readNotedPassages(db, dataset.id), key));
  const isWithdrawn = workspace.write(['dataset', 'annotation'], () => {
    if (!isUnchanged(db, dataset)) return false;
    if (isInUse(db, dataset.id)) {
      throw new UserError('refused', `The question stays in "${dataset.name}", since something was made from it.`);
    }
    record(placed);
    const questionId = questionFinder(db, dataset.id)(key);
    if (questionId === undefined) return true;
    if (dataset.questions === 1) discardItem(workspace, 'dataset', dataset.id);
    else {
      removeQuestion(db, questionId);
      // The question may have been the only unanswerable one.
      const isFromSquad2 = dataset.parentId !== null && getDataset(db, dataset.parentId)?.scoring === 'squad2';
      const scoring = dataset.scoring === 'squad2' && !isFromSquad2 ? 'squad1' : dataset.scoring;
      describeDataset(db, dataset.id, survey.finish(scoring));
      recountDataset(db, dataset.id);
    }
    return true;
  });
  if (!isWithdrawn) await withdrawQuestion(workspace, placed, record);
}

/** Follows a dataset that was renamed. One that went with its last question is made anew. */
export async function restoreQuestion(workspace: Workspace, placed: PlacedQuestion, record: Recorder): Promise<void> {
  const dataset = getDataset(workspace.db, placed.datasetId)?.name ?? placed.dataset;
  await placeQuestion(workspace, { ...placed, dataset }, record);
}

export async function addQuestion(workspace: Workspace, input: NewQuestion): Promise<AddedQuestion> {
  const key = keyOf(input);
  const { id, name, questions } = await placeQuestion(workspace, input, (placed) =>
    pushStep(workspace.db, `Add a question to ${placed.dataset}`, [
      { kind: 'question', questionId: null, runId: null, key, before: null, after: JSON.stringify(placed) },
    ]),
  );
  return { datasetId: id, dataset: name, key, questions };
}
