import { itemKind, type ItemKind } from '../contract/define.ts';
import type { Dependents, TrashedItem } from '../contract/upkeep.ts';
import type { Db } from './database.ts';
import { TABLES, type ItemRef } from './items.ts';

/** For each kind, the things that are made from the one with id `@id` and can outlive it. */
const MADE_FROM: Record<ItemKind, [ItemKind, string][]> = {
  dataset: [
    ['dataset', 'parent_id = @id'],
    ['model', '@id IN (dataset_id, validation_id)'],
  ],
  model: [
    ['model', 'parent_id = @id'],
    ['run', 'model_id = @id'],
  ],
  run: [],
};

const OF_DATASET = 'question_id IN (SELECT id FROM questions WHERE dataset_id = @id)';
const ANNOTATIONS: Record<ItemKind, string[]> = {
  dataset: ['taggings', 'notes', 'verdicts', 'gold_corrections'].map((table) => `${table} WHERE ${OF_DATASET}`),
  model: [],
  run: ['taggings', 'notes'].map((table) => `${table} WHERE run_id = @id`),
};

function ready(db: Db, kind: ItemKind, condition: string, id: number): ItemRef[] {
  const sql = `SELECT id, name FROM ${TABLES[kind]} WHERE state = 'ready' AND ${condition} ORDER BY id`;
  return db.prepare<{ id: number }, ItemRef>(sql).all({ id });
}

export function dependentsOf(db: Db, kind: ItemKind, id: number): Dependents {
  const count = (rows: string): number => db.prepare(`SELECT count(*) FROM ${rows}`).pluck().get({ id }) as number;
  return {
    runsTaken: kind === 'dataset' ? ready(db, 'run', 'dataset_id = @id', id).map(({ name }) => name) : [],
    annotations: ANNOTATIONS[kind].reduce((sum, rows) => sum + count(rows), 0),
    kept: MADE_FROM[kind].flatMap(([other, condition]) =>
      ready(db, other, condition, id).map(({ name }) => ({ kind: other, name })),
    ),
  };
}

export function hasUnfinishedRun(db: Db, datasetId: number): boolean {
  return db.prepare(`SELECT 1 FROM runs WHERE dataset_id = ? AND state = 'building'`).get(datasetId) !== undefined;
}

/** A dataset takes its runs along. They share its time of deletion, by which they come back with it. */
export function trashItem(db: Db, kind: ItemKind, id: number): void {
  const now = Math.max(Date.now(), (trashedItems(db)[0]?.deletedAt ?? 0) + 1);
  const trash = (table: string, column: string): unknown =>
    db
      .prepare(`UPDATE ${table} SET state = 'deleted', deleted_at = ? WHERE ${column} = ? AND state = 'ready'`)
      .run(now, id);
  trash(TABLES[kind], 'id');
  if (kind === 'dataset') trash('runs', 'dataset_id');
}

export function untrashItem(db: Db, { kind, id }: TrashedItem, name: string): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET state = 'ready', deleted_at = NULL, name = ? WHERE id = ?`).run(name, id);
}

export function trashedItems(db: Db): TrashedItem[] {
  const selects = itemKind.options.map(
    (kind) =>
      `SELECT '${kind}' AS kind, id, name, deleted_at AS deletedAt FROM ${TABLES[kind]} WHERE state = 'deleted'`,
  );
  return db.prepare<[], TrashedItem>(`${selects.join(' UNION ALL ')} ORDER BY deletedAt DESC, kind, id`).all();
}

export function datasetOfRun(db: Db, runId: number): number {
  return db.prepare('SELECT dataset_id FROM runs WHERE id = ?').pluck().get(runId) as number;
}

/** Makes a trashed item an unfinished one again, which nobody can restore. Its name may be in use, so it loses it. */
export function condemnItem(db: Db, kind: ItemKind, id: number, owner: string): void {
  const sql = `UPDATE ${TABLES[kind]} SET state = 'building', owner = ?, name = char(0) || id WHERE id = ?`;
  db.prepare(sql).run(owner, id);
}
