import type { Db } from './database.ts';

/** `v` is a validation passage and `t` a training passage with the same text. */
const SAME_PASSAGES = `
  passages v CROSS JOIN passages t INDEXED BY passages_by_digest
  ON v.dataset_id = :validationId AND t.dataset_id = :trainingId AND t.digest = v.digest AND t.text = v.text`;

interface Sets {
  trainingId: number;
  validationId: number;
}

export function sameQuestions(db: Db, sets: Sets): { key: string; validationQuestion: number }[] {
  return db
    .prepare<Sets, { key: string; validationQuestion: number }>(
      `SELECT tq.key, vq.id AS validationQuestion FROM ${SAME_PASSAGES}
       CROSS JOIN questions vq ON vq.passage_id = v.id
       CROSS JOIN questions tq ON tq.passage_id = t.id AND tq.text = vq.text
       ORDER BY tq.id`,
    )
    .all(sets);
}

export function countSharedPassages(db: Db, sets: Sets): number {
  return db.prepare<Sets, number>(`SELECT count(DISTINCT v.digest) FROM ${SAME_PASSAGES}`).pluck().get(sets)!;
}

/** The dataset and those that it was made from, oldest first. A key means one question in all of them. */
export function ancestry(db: Db, datasetId: number): number[] {
  return db
    .prepare<[number], number>(
      `WITH RECURSIVE line (id) AS (
         SELECT ? UNION SELECT parent_id FROM datasets JOIN line USING (id) WHERE parent_id IS NOT NULL)
       SELECT CAST(id AS INTEGER) FROM line ORDER BY id`,
    )
    .pluck()
    .all(datasetId);
}

export function generatedFrom(db: Db, datasetId: number, originals: string[]): { key: string; original: string }[] {
  return db
    .prepare<[number, string], { key: string; original: string }>(
      `SELECT key, original FROM questions WHERE dataset_id = ? AND original IN (SELECT value FROM json_each(?))`,
    )
    .all(datasetId, JSON.stringify(originals));
}

/** Those of the keys that the dataset has, in its order. */
export function keysAmong(db: Db, datasetId: number, keys: string[]): string[] {
  return db
    .prepare<[number, string], string>(
      `SELECT key FROM questions WHERE dataset_id = ? AND key IN (SELECT value FROM json_each(?)) ORDER BY id`,
    )
    .pluck()
    .all(datasetId, JSON.stringify(keys));
}
