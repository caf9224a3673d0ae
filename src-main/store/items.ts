import type { ItemKind } from '../contract/define.ts';
import type { Db } from './database.ts';

export interface ItemRef {
  id: number;
  name: string;
}

export const TABLES: Record<ItemKind, string> = { dataset: 'datasets', model: 'models', run: 'runs' };

/** A ready item that still has an owner is finished, but waits for the others that it is made together with. */
export function readyItems(db: Db, kind: ItemKind): ItemRef[] {
  const sql = `SELECT id, name FROM ${TABLES[kind]} WHERE state = 'ready' AND owner IS NULL ORDER BY id`;
  return db.prepare<[], ItemRef>(sql).all();
}

/** Also one that is not listed yet: only its maker knows its id. */
export function readyItem(db: Db, kind: ItemKind, id: number): ItemRef | undefined {
  return db.prepare<[number], ItemRef>(`SELECT id, name FROM ${TABLES[kind]} WHERE state = 'ready' AND id = ?`).get(id);
}

export function isNameTaken(db: Db, kind: ItemKind, name: string): boolean {
  return db.prepare(`SELECT 1 FROM ${TABLES[kind]} WHERE name = ? AND state != 'deleted'`).get(name) !== undefined;
}

export function setItemOwner(db: Db, kind: ItemKind, id: number, owner: string | null): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET owner = ? WHERE id = ?`).run(owner, id);
}

export function markItemReady(db: Db, kind: ItemKind, id: number): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET state = 'ready' WHERE id = ?`).run(id);
}

export function unfinishedItems(db: Db, kind: ItemKind): { id: number; owner: string }[] {
  return db
    .prepare<[], { id: number; owner: string }>(`SELECT id, owner FROM ${TABLES[kind]} WHERE owner IS NOT NULL`)
    .all();
}

/** The next row gets an id above those that are taken: by folders that a database from a backup knows nothing of. */
export function skipIds(db: Db, table: 'models' | 'jobs' | 'experiments', taken: number[]): void {
  const upTo = BigInt(Math.max(0, ...taken));
  const { changes } = db.prepare('UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?').run(upTo, table);
  if (changes === 0) db.prepare('INSERT INTO sqlite_sequence VALUES (?, ?)').run(table, upTo);
}

export function modelsWithoutCheckpoint(db: Db): number[] {
  return db.prepare<[], number>('SELECT id FROM models WHERE bytes = 0 AND owner IS NULL').pluck().all();
}

export function renameItem(db: Db, kind: ItemKind, id: number, name: string): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET name = ? WHERE id = ?`).run(name, id);
}

export function itemsMadeBy(db: Db, experimentId: number, kind: ItemKind): number[] {
  const sql = `SELECT ${kind}_id FROM experiment_work WHERE experiment_id = ? AND ${kind}_id IS NOT NULL`;
  return db.prepare<[number], number>(sql).pluck().all(experimentId);
}
