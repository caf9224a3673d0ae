/** Removes an item a little at a time. One statement would hold the database for as long as all its cascades take. */
import type { ItemKind } from '../contract/define.ts';
import type { Db } from './database.ts';
import { TABLES } from './items.ts';

/** No user's name holds a control character. */
const CONDEMNED_NAME = 'char(0) || id';
/** A question or passage takes its facts, annotations and search entries along. */
const ROWS_AT_ONCE = { cascading: 50, plain: 500 };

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
function cascadesFrom(db: Db, table: string): { table: string; column: string }[] {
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
    run: ['answers', 'candidates'].map(
      (table) => `${table} WHERE id >= @id << 32 AND id < (@id + 1) << 32 LIMIT ${ROWS_AT_ONCE.plain}`,
    ),
    dataset: ['questions', 'passages'].map(
      (table) => `${table} WHERE dataset_id = @id LIMIT ${ROWS_AT_ONCE.cascading}`,
    ),
  }[kind];
  const rest = cascadesFrom(db, TABLES[kind]).map(
    ({ table, column }) => `${table} WHERE ${column} = @id LIMIT ${ROWS_AT_ONCE.plain}`,
  );
  return [...first, ...rest, `${TABLES[kind]} WHERE id = @id`];
}

/** Deletes rows of the item, its own last, until it is gone or the time is up. */
export function removeRows(db: Db, kind: ItemKind, id: number, isTimeUp: () => boolean): void {
  for (const rows of deletionsFor(db, kind)) {
    const deletion = db.prepare(`DELETE FROM ${rows}`);
    while (deletion.run({ id }).changes > 0) if (isTimeUp()) return;
  }
}
