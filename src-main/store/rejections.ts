import type { Db } from './database.ts';

export function setRejected(db: Db, questionId: number, rejected: boolean): void {
  const sql = rejected ? 'INSERT OR IGNORE INTO rejections VALUES (?)' : 'DELETE FROM rejections WHERE question_id = ?';
  db.prepare(sql).run(questionId);
}

export function rejectedKeys(db: Db, datasetId: number): string[] {
  return db
    .prepare<[number], string>(
      'SELECT key FROM rejections CROSS JOIN questions ON id = question_id WHERE dataset_id = ? ORDER BY id',
    )
    .pluck()
    .all(datasetId);
}
