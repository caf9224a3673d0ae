/** Datasets of questions that the user wrote. They alone grow, and only until something is made from them. */
import type { Db } from './database.ts';

export const WRITTEN = 'written';

const WRITTEN_DATASETS = `SELECT id FROM datasets WHERE state = 'ready' AND origin ->> 'kind' = '${WRITTEN}'`;

/** Things in the trash count, since they can come back. */
export function isInUse(db: Db, datasetId: number): boolean {
  const select = db.prepare(`
    SELECT 1 FROM runs WHERE dataset_id = @datasetId
    UNION ALL SELECT 1 FROM datasets WHERE parent_id = @datasetId
    UNION ALL SELECT 1 FROM models WHERE @datasetId IN (origin ->> '$.data.id', origin ->> '$.validation.id')
    UNION ALL SELECT 1 FROM experiments, json_each(inputs, '$.datasets') WHERE value ->> 1 = @datasetId`);
  return select.get({ datasetId }) !== undefined;
}

/** The latest written dataset that holds the question. */
export function findWritten(db: Db, key: string): { id: number; datasetId: number } | undefined {
  const select = db.prepare<[string], { id: number; datasetId: number }>(`
    SELECT id, dataset_id AS datasetId FROM questions
    WHERE dataset_id IN (${WRITTEN_DATASETS}) AND key = ? ORDER BY dataset_id DESC`);
  return select.get(key);
}

/** Its passage goes with it, unless another question is on it. */
export function removeQuestion(db: Db, id: number): void {
  const passageId = db.prepare('DELETE FROM questions WHERE id = ? RETURNING passage_id').pluck().get(id);
  db.prepare(
    'DELETE FROM passages WHERE id = ? AND NOT EXISTS (SELECT 1 FROM questions WHERE passage_id = passages.id)',
  ).run(passageId);
}
