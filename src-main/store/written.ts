/** Datasets of questions that the user wrote. They alone grow, and only until something is made from them. */
import type { Db } from './database.ts';

export const WRITTEN = 'written';

/** Things in the trash count, since they can come back. So do things that are still being made. */
export function isInUse(db: Db, datasetId: number): boolean {
  const select = db.prepare(`
    SELECT 1 FROM runs WHERE dataset_id = @datasetId
    UNION ALL SELECT 1 FROM datasets WHERE parent_id = @datasetId
    UNION ALL SELECT 1 FROM experiment_inputs WHERE kind = 'dataset' AND item_id = @datasetId
    UNION ALL SELECT 1 FROM models WHERE @datasetId IN (dataset_id, validation_id)
    UNION ALL SELECT 1 FROM jobs WHERE state = 'running' AND input ->> 'datasetId' = @datasetId
      AND kind NOT LIKE '%export'`);
  return select.get({ datasetId }) !== undefined;
}

/** Its passage goes with it, unless another question is on it. */
export function removeQuestion(db: Db, id: number): void {
  const passageId = db.prepare('DELETE FROM questions WHERE id = ? RETURNING passage_id').pluck().get(id);
  db.prepare(
    'DELETE FROM passages WHERE id = ? AND NOT EXISTS (SELECT 1 FROM questions WHERE passage_id = passages.id)',
  ).run(passageId);
}
