import type { ItemKind } from '../contract/define.ts';
import type { Db } from './database.ts';

export interface ItemRef {
  id: number;
  name: string;
}

export const TABLES: Record<ItemKind, string> = { dataset: 'datasets', model: 'models', run: 'runs' };

export function readyItems(db: Db, kind: ItemKind): ItemRef[] {
  return db.prepare<[], ItemRef>(`SELECT id, name FROM ${TABLES[kind]} WHERE state = 'ready' ORDER BY id`).all();
}

export function isNameTaken(db: Db, kind: ItemKind, name: string): boolean {
  return db.prepare(`SELECT 1 FROM ${TABLES[kind]} WHERE name = ? AND state != 'deleted'`).get(name) !== undefined;
}

export function setItemOwner(db: Db, kind: ItemKind, id: number, owner: string): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET owner = ? WHERE id = ?`).run(owner, id);
}

export function markItemReady(db: Db, kind: ItemKind, id: number): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET state = 'ready', owner = NULL WHERE id = ?`).run(id);
}

export function removeItem(db: Db, kind: ItemKind, id: number): void {
  db.prepare(`DELETE FROM ${TABLES[kind]} WHERE id = ?`).run(id);
}

export function unfinishedItems(db: Db, kind: ItemKind): { id: number; owner: string }[] {
  return db
    .prepare<[], { id: number; owner: string }>(`SELECT id, owner FROM ${TABLES[kind]} WHERE state = 'building'`)
    .all();
}

export function renameItem(db: Db, kind: ItemKind, id: number, name: string): void {
  db.prepare(`UPDATE ${TABLES[kind]} SET name = ? WHERE id = ?`).run(name, id);
}
