/** New questions, written on any passage into a dataset that can be trained on. */
import { hash } from 'node:crypto';
import type { AddedQuestion, NewQuestion } from '../../contract/annotations.ts';
import type { Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { distinctSpans } from '../../domain/gold.ts';
import type { Passage, Question } from '../../domain/types.ts';
import { pushStep } from '../../store/annotation-history.ts';
import { questionFinder } from '../../store/annotations.ts';
import { datasetWriter } from '../../store/dataset-writer.ts';
import { getDataset, listDatasets } from '../../store/datasets.ts';
import { isInUse, removeQuestion, WRITTEN } from '../../store/written.ts';
import { createDataset, resurveyDataset } from '../datasets/create.ts';
import { indexQuestions } from '../datasets/facts.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { traceDataset, traceWrittenQuestion } from '../lineage/families.ts';
import { takeStepsAtOnce } from '../lineage/steps.ts';
import { requireDataset, discardItem, freeName } from '../workspace/items.ts';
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

/** A dataset that was imported, or that anything was made from, never changes: a copy of it takes the question. */
async function placeQuestion(workspace: Workspace, input: NewQuestion): Promise<Dataset> {
  const { db } = workspace;
  const question = toQuestion(input);
  const passage: Passage = { ...input.passage, domain: WRITTEN, questions: [question] };
  const target = latestOf(workspace, input.dataset);
  if (target && questionFinder(db, target.id)(question.key) !== undefined) {
    throw new UserError('conflict', `"${target.name}" holds this question on this passage already.`);
  }

  if (target?.origin.kind === WRITTEN) {
    const appended = workspace.write('dataset', () => {
      if (isInUse(db, target.id)) return false;
      const writer = datasetWriter(db, target.id);
      const questionId = writer.addQuestion(writer.addPassage(passage), passage.domain, question);
      indexQuestions(db, [questionId]);
      takeStepsAtOnce(traceDataset(db, target.id, false));
      traceWrittenQuestion(db, questionId, input.editedFrom);
      resurveyDataset(workspace, target.id);
      return true;
    });
    if (appended) return requireDataset(workspace, target.id);
  }

  function* passages(): Generator<Passage> {
    if (target) yield* editedDataset(workspace, target.id).passages;
    yield passage;
  }
  const summary = target ? `${target.name}, with questions written here` : 'Questions written here';
  const name = freeName(workspace, 'dataset', input.dataset);
  const job: JobContext = { signal: new AbortController().signal, report() {}, scratch: workspace.folder };
  const made = await createDataset(
    workspace,
    { name, origin: { kind: WRITTEN, summary }, parentId: target?.id },
    passages(),
    job,
  );
  traceWrittenQuestion(db, questionFinder(db, made.id)(question.key)!, input.editedFrom);
  return made;
}

export function withdrawQuestion(workspace: Workspace, placed: PlacedQuestion): void {
  const { db } = workspace;
  workspace.write('dataset', () => {
    const dataset = getDataset(db, placed.datasetId);
    if (!dataset) {
      throw new UserError('refused', `The question cannot be taken back, since "${placed.dataset}" was deleted.`);
    }
    if (isInUse(db, dataset.id)) {
      throw new UserError('refused', `The question stays in "${dataset.name}", since something was made from it.`);
    }
    const questionId = questionFinder(db, dataset.id)(keyOf(placed));
    if (questionId === undefined) return;
    if (dataset.questions === 1) discardItem(workspace, 'dataset', dataset.id);
    else {
      removeQuestion(db, questionId);
      // The question may have been the only unanswerable one.
      const scoring = (dataset.parentId && getDataset(db, dataset.parentId)?.scoring) || 'squad1';
      resurveyDataset(workspace, dataset.id, scoring);
    }
  });
}

/** Follows a dataset that was renamed. One that went with its last question is made anew. */
export async function restoreQuestion(workspace: Workspace, placed: PlacedQuestion): Promise<PlacedQuestion> {
  const dataset = getDataset(workspace.db, placed.datasetId)?.name ?? placed.dataset;
  const { id, name } = await placeQuestion(workspace, { ...placed, dataset });
  return { ...placed, dataset: name, datasetId: id };
}

export async function addQuestion(workspace: Workspace, input: NewQuestion): Promise<AddedQuestion> {
  const { id, name, questions } = await placeQuestion(workspace, input);
  const key = keyOf(input);
  const after = JSON.stringify({ ...input, dataset: name, datasetId: id } satisfies PlacedQuestion);
  workspace.write('annotation', () =>
    pushStep(workspace.db, `Add a question to ${name}`, [
      { kind: 'question', questionId: null, runId: null, key, before: null, after },
    ]),
  );
  return { datasetId: id, dataset: name, key, questions };
}
