import type Database from 'better-sqlite3';
import type { Db } from './database.ts';

const statements = new WeakMap<Db, Map<string, Database.Statement>>();

/**
 * `db.prepare` for what runs once for each question. A statement holds native memory that the collector does not
 * see, and frees it only on a later turn of the event loop, so preparing in a loop takes gigabytes.
 *
 * The statement is shared, and kept as long as the connection: bind values rather than write them into the SQL,
 * call `pluck` or `raw` at each use, and do not leave it iterating.
 */
export function prepared<Parameters extends unknown[] | object = unknown[], Row = unknown>(
  db: Db,
  sql: string,
): Database.Statement<Parameters extends unknown[] ? Parameters : [Parameters], Row> {
  let bySql = statements.get(db);
  if (!bySql) statements.set(db, (bySql = new Map()));
  let statement = bySql.get(sql);
  if (!statement) bySql.set(sql, (statement = db.prepare(sql)));
  if (statement.reader) statement.pluck(false).raw(false);
  return statement as Database.Statement<Parameters extends unknown[] ? Parameters : [Parameters], Row>;
}
