/** Removes an item a little at a time. One statement would hold the database for as long as all its cascades take. */
import type { ItemKind } from '../contract/define.ts';
import type { Db } from './database.ts';
import { TABLES } from './items.ts';

/** No user's name holds a control character. */
const CONDEMNED_NAME = 'char(0) || id';
/** A question or passage takes its facts, annotations and search entries along. */
const ROWS_AT_ONCE = { cascading: 50, plain: 500 };
const SEARCH_TABLES = ['question_search', 'passage_search'];
/** FTS5's default for the segments that set off a merge. */
const AUTOMERGE = 4;
const PAGES_MERGED_AT_ONCE = 20;

/** Makes an item an unfinished one without a name, which nobody can see or restore. A dataset takes its runs along. */
export function condemnItem(db: Db, kind: ItemKind, id: number, owner: string): void {
  const condemn = (table: string, column: string): unknown =>
    db
      .prepare(`UPDATE ${table} SET state = 'building', owner = ?, name = ${CONDEMNED_NAME} WHERE ${column} = ?`)
      .run(owner, id);
  condemn(TABLES[kind], 'id');
  if (kind === 'dataset') condemn('runs', 'dataset_id');
}

/** Runs come before their datasets. */
export function nextCondemned(db: Db, owner: string): { kind: ItemKind; id: number } | undefined {
  for (const kind of ['model', 'run', 'dataset'] as const) {
    const sql = `SELECT id FROM ${TABLES[kind]} WHERE owner = ? AND name = ${CONDEMNED_NAME}`;
    const id = db.prepare<[string], number>(sql).pluck().get(owner);
    if (id !== undefined) return { kind, id };
  }
  return undefined;
}

/** The columns whose rows go with a row of this table. */
export function cascadesFrom(db: Db, table: string): { table: string; column: string }[] {
  return db
    .prepare<[string], { table: string; column: string }>(
      `SELECT t.name AS "table", k."from" AS "column" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
      WHERE t.type = 'table' AND k."table" = ? AND k.on_delete = 'CASCADE'`,
    )
    .all(table);
}

function deletionsFor(db: Db, kind: ItemKind): string[] {
  const first = {
    model: [],
    run: ['answers', 'candidates', 'refusals'].map(
      (table) => `${table} WHERE id >= @id << 32 AND id < (@id + 1) << 32 LIMIT ${ROWS_AT_ONCE.plain}`,
    ),
    dataset: ['questions', 'passages'].map(
      (table) => `${table} WHERE dataset_id = @id LIMIT ${ROWS_AT_ONCE.cascading}`,
    ),
  }[kind];
  const rest = cascadesFrom(db, TABLES[kind]).map(
    ({ table, column }) => `${table} WHERE ${column} = @id LIMIT ${ROWS_AT_ONCE.plain}`,
  );
  return [...first, ...rest];
}

/** Like the two below, it tells whether it finished before the time was up. */
function deleteParts(db: Db, kind: ItemKind, id: number, isTimeUp: () => boolean): boolean {
  for (const rows of deletionsFor(db, kind)) {
    const deletion = db.prepare(`DELETE FROM ${rows}`);
    while (deletion.run({ id }).changes > 0) if (isTimeUp()) return false;
  }
  return true;
}

/** FTS5 merges several pages for each deleted row, and within the commit, where it cannot be cut short. */
function deleteWithoutMerging(db: Db, datasetId: number, isTimeUp: () => boolean): boolean {
  const setAutomerge = (segments: number): void => {
    for (const table of SEARCH_TABLES)
      db.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('automerge', ${segments})`);
  };
  setAutomerge(0);
  const isFinished = deleteParts(db, 'dataset', datasetId, isTimeUp);
  setAutomerge(AUTOMERGE);
  return isFinished;
}

/** Frees the room of the deleted rows' search entries. */
function mergeSearchTables(db: Db, isTimeUp: () => boolean): boolean {
  const changes = db.prepare<[], number>('SELECT total_changes()').pluck();
  for (const table of SEARCH_TABLES) {
    for (;;) {
      const before = changes.get()!;
      db.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${PAGES_MERGED_AT_ONCE})`);
      // FTS5's sign that there was nothing to merge.
      if (changes.get()! - before < 2) break;
      if (isTimeUp()) return false;
    }
  }
  return true;
}

/** Deletes rows of the item, its own last, until it is gone or the time is up. Call it in a transaction. */
export function removeRows(db: Db, kind: ItemKind, id: number, isTimeUp: () => boolean): void {
  const isEmptied =
    kind === 'dataset'
      ? deleteWithoutMerging(db, id, isTimeUp) && mergeSearchTables(db, isTimeUp)
      : deleteParts(db, kind, id, isTimeUp);
  if (isEmptied) db.prepare(`DELETE FROM ${TABLES[kind]} WHERE id = ?`).run(id);
}
