import { answerId } from '../answers.ts';
import type { Db } from '../database.ts';

/** SQL for the ids of the questions that a model behind the run learnt from. */
export const trainedOnSql = (runId: number | string): string =>
  `(SELECT question_id FROM trained_on WHERE run_id = ${runId})`;

export function insertTrainedOn(db: Db, runId: number, questionIds: number[]): void {
  const insert = db.prepare('INSERT OR IGNORE INTO trained_on SELECT ?, value FROM json_each(?)');
  insert.run(runId, JSON.stringify(questionIds));
}

/** The questions that any of the runs learnt from. */
export function readTrainedOn(db: Db, runIds: number[]): number[] {
  const select = db.prepare<[string], number>(
    'SELECT DISTINCT question_id FROM trained_on WHERE run_id IN (SELECT value FROM json_each(?))',
  );
  return select.pluck().all(JSON.stringify(runIds));
}

/** Call it once the run's questions are inserted. */
export function describeExposure(db: Db, runId: number, checkpointsTried: number): void {
  db.prepare(
    `UPDATE runs SET checkpoints_tried = :checkpointsTried,
      trained_on = (SELECT count(*) FROM trained_on WHERE run_id = :runId) WHERE id = :runId`,
  ).run({ runId, checkpointsTried });
}

/** Of runs in any state. */
export function readCheckpointsTried(db: Db, runIds: number[]): number[] {
  const select = db.prepare<[string], number>(
    'SELECT checkpoints_tried FROM runs WHERE id IN (SELECT value FROM json_each(?))',
  );
  return select.pluck().all(JSON.stringify(runIds));
}

/** An earlier run that had seen questions of the same dataset, and that gives the very same answers. */
export function exposedTwin(db: Db, runId: number, datasetId: number): number | undefined {
  const select = db.prepare<{ runId: number; datasetId: number }, number>(`
    SELECT id FROM runs r WHERE dataset_id = :datasetId AND id < :runId AND trained_on + checkpoints_tried > 0
      AND NOT EXISTS (
        SELECT 1 FROM answers a JOIN answers b ON b.id = ${answerId('r.id', '(a.id & 0xffffffff)')}
        WHERE a.id >= ${answerId(runId, '0')} AND a.id < ${answerId(runId + 1, '0')} AND a.text != b.text)`);
  return select.pluck().get({ runId, datasetId });
}

export function insertMembers(db: Db, runId: number, kind: 'model' | 'run', memberIds: number[]): void {
  const insert = db.prepare('INSERT OR IGNORE INTO run_members VALUES (?, ?, ?)');
  for (const id of memberIds) insert.run(runId, kind, id);
}
