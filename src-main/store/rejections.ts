import type { Passage } from '../domain/types.ts';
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

/** A dataset's passages as they are to be trained on, exported or built on: without its rejected variants. */
export function withoutRejected<Item extends Passage>(
  db: Db,
  datasetId: number,
  passages: Iterable<Item>,
  keys = rejectedKeys(db, datasetId),
): Iterable<Item> {
  const rejected = new Set(keys);
  if (rejected.size === 0) return passages;
  return {
    *[Symbol.iterator]() {
      for (const passage of passages) {
        const questions = passage.questions.filter(({ key }) => !rejected.has(key));
        if (questions.length > 0) yield { ...passage, questions };
      }
    },
  };
}
