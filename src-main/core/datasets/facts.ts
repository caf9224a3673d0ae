/** Keeps the facts that filters read in step with questions and annotations. */
import { setImmediate } from 'node:timers/promises';
import { explainAnswer } from '../../domain/explain.ts';
import { PassageText } from '../../domain/locate.ts';
import { codePointLength } from '../../domain/offsets.ts';
import { goldProperties, questionType } from '../../domain/properties.ts';
import { allRunIds, judgeAnswer, storedAnswer } from '../../store/answers.ts';
import { transaction, type Db } from '../../store/database.ts';
import * as facts from '../../store/facts.ts';
import type { JobContext } from '../jobs/runner.ts';

/** Questions in one transaction: about a tenth of a second, after which calls get their turn. */
export const BATCH = 4000;

/** Reads passages by id, keeping the last: a passage's questions follow each other. */
export function passageCache(db: Db): (passageId: number) => PassageText {
  let last: { id: number; passage: PassageText } | undefined;
  return (id) =>
    (last?.id === id ? last : (last = { id, passage: new PassageText(facts.passageText(db, id)) })).passage;
}

/** Makes new questions findable. Call it in the transaction that adds them to a dataset without runs. */
export function indexQuestions(db: Db, questionIds: number[]): void {
  const passageOf = passageCache(db);
  const rows = facts.storedQuestions(db, questionIds).map((question) => {
    const passage = passageOf(question.passageId);
    return {
      question,
      type: questionType(question.text),
      questionLength: codePointLength(question.text),
      passageLength: codePointLength(passage.text),
      ...goldProperties(passage, question.text, question),
    };
  });
  facts.insertFacts(db, rows);
}

/** Indexes all the questions of a dataset that is being made. */
export async function indexDataset(db: Db, datasetId: number, job: JobContext): Promise<void> {
  const ids = facts.unindexedQuestionIds(db, datasetId);
  for (let done = 0; done < ids.length; done += BATCH) {
    job.signal.throwIfAborted();
    job.report({ phase: 'Indexing', done, total: ids.length, unit: 'questions' });
    transaction(db, () => indexQuestions(db, ids.slice(done, done + BATCH)));
    await setImmediate();
  }
}

/**
 * Call it in the transaction that changes a question's corrected gold or its verdicts. For many questions, share one
 * `passageOf` and go in the order of their ids.
 */
export function rescoreQuestion(db: Db, questionId: number, runIds?: number[], passageOf = passageCache(db)): void {
  const question = facts.storedQuestion(db, questionId);
  if (!question) return;
  const gold = facts.correctedGold(db, questionId);
  const passage = passageOf(question.passageId);
  const scoring = facts.datasetScoring(db, question.datasetId);
  facts.setCorrectedFacts(db, questionId, gold && goldProperties(passage, question.text, gold));
  for (const runId of runIds ?? allRunIds(db, question.datasetId)) {
    const answer = storedAnswer(db, runId, questionId);
    if (answer) judgeAnswer(db, runId, questionId, gold && explainAnswer(passage, gold, scoring, answer.prediction));
  }
}
