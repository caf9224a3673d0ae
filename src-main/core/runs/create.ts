import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../contract/errors.ts';
import type { Run } from '../../contract/runs.ts';
import { explainAnswer } from '../../domain/explain.ts';
import type { Prediction } from '../../domain/types.ts';
import { answerWriter, insertCandidates, judgedQuestionIds } from '../../store/answers.ts';
import { transaction, type Db } from '../../store/database.ts';
import { countQuestions, datasetScoring, goldPage } from '../../store/facts.ts';
import { insertRun, listRuns, summarizeRun, type NewRun } from '../../store/runs.ts';
import { BATCH, passageCache, rescoreQuestion } from '../datasets/facts.ts';
import type { JobContext } from '../jobs/runner.ts';
import { traceRun, type TracedRun } from '../lineage/exposure.ts';
import { takeSteps } from '../lineage/steps.ts';
import { buildItem, findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

type Predictions = Iterable<Prediction> | AsyncIterable<Prediction>;

/**
 * Stores and scores a run, all or nothing. Predictions may come in any order; of two with one key the later counts.
 * Predictions that fit no question of the dataset at all are refused.
 */
export async function createRun(
  workspace: Workspace,
  run: NewRun & Pick<TracedRun, 'trainingIds'>,
  predictions: Predictions,
  job: JobContext,
): Promise<Run> {
  const { db } = workspace;
  const dataset = findItem(workspace, 'dataset', run.datasetId);
  const insert = (): number => insertRun(db, run);
  const id = await buildItem(workspace, 'run', run.name, insert, async (runId) => {
    const byKey = await gather(db, runId, dataset.id, predictions, job);
    const total = countQuestions(db, dataset.id);
    const answered = await writeAnswers(db, runId, dataset.id, byKey, total, job);
    if (answered === 0) throw new UserError('bad-input', noMatch(db, dataset, byKey));
    summarizeRun(db, runId, { answered, missing: total - answered, unknown: byKey.size - answered });
    await takeSteps(traceRun(db, { ...run, id: runId }), job.signal);
    return runId;
  });
  return listRuns(db, { id })[0];
}

/** Keeps the answers in memory, and writes the far larger n-best lists as they arrive. */
async function gather(
  db: Db,
  runId: number,
  datasetId: number,
  predictions: Predictions,
  job: JobContext,
): Promise<Map<string, Prediction>> {
  const byKey = new Map<string, Prediction>();
  const withLists: Prediction[] = [];
  const flush = async (): Promise<void> => {
    job.signal.throwIfAborted();
    if (withLists.length > 0) transaction(db, () => insertCandidates(db, runId, datasetId, withLists.splice(0)));
    await setImmediate();
  };
  let taken = 0;
  /** Says whether a batch is full. */
  const take = (prediction: Prediction): boolean => {
    const hasList = prediction.nbest.length > 0;
    byKey.set(prediction.key, hasList ? { ...prediction, nbest: [] } : prediction);
    if (hasList) withLists.push(prediction);
    return ++taken % BATCH === 0;
  };
  // `for await` would cost a promise for each prediction of a plain list.
  if (Symbol.iterator in predictions) {
    for (const prediction of predictions) if (take(prediction)) await flush();
  } else {
    for await (const prediction of predictions) if (take(prediction)) await flush();
  }
  await flush();
  return byKey;
}

/** Writes a row for every question, and gives the number that had a prediction. */
async function writeAnswers(
  db: Db,
  runId: number,
  datasetId: number,
  byKey: Map<string, Prediction>,
  total: number,
  job: JobContext,
): Promise<number> {
  const scoring = datasetScoring(db, datasetId);
  const passageOf = passageCache(db);
  const write = answerWriter(db, runId);
  let answered = 0;
  let done = 0;
  let lastId = 0;
  for (;;) {
    job.signal.throwIfAborted();
    job.report({ phase: 'Scoring', done, total, unit: 'questions' });
    const page = goldPage(db, datasetId, lastId, BATCH);
    if (page.length === 0) return answered;
    lastId = page.at(-1)!.id;
    transaction(db, () => {
      const answers = page.map((question) => {
        const prediction = byKey.get(question.key);
        if (prediction) answered++;
        const explanation = explainAnswer(passageOf(question.passageId), question, scoring, prediction);
        return { questionId: question.id, confidence: prediction?.confidence ?? null, explanation };
      });
      write(answers);
      for (const id of judgedQuestionIds(db, datasetId, page[0].id, lastId)) rescoreQuestion(db, id, [runId]);
    });
    done += page.length;
    await setImmediate();
  }
}

function noMatch(db: Db, dataset: { id: number; name: string }, byKey: Map<string, Prediction>): string {
  const [given] = byKey.keys();
  if (given === undefined) return 'There are no predictions to store.';
  const [first] = goldPage(db, dataset.id, 0, 1);
  const example = first ? `, and the dataset's like "${first.key}"` : '';
  return `None of these predictions is for a question of "${dataset.name}": their ids look like "${given}"${example}. Is it the right dataset?`;
}
