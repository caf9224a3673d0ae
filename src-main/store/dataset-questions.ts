/** A dataset's question ids, to match predictions to it. */
import type { Db } from './database.ts';

export function questionKeys(db: Db, datasetId: number): string[] {
  return db.prepare<[number], string>('SELECT key FROM questions WHERE dataset_id = ?').pluck().all(datasetId);
}

export function countKeys(db: Db, datasetId: number, keys: string[]): number {
  return db
    .prepare<[number, string], number>(
      'SELECT count(*) FROM questions WHERE dataset_id = ? AND key IN (SELECT value FROM json_each(?))',
    )
    .pluck()
    .get(datasetId, JSON.stringify(keys))!;
}
