import { join } from 'node:path';
import Database from 'better-sqlite3';
import { DATABASE_FILE, type Db } from './database.ts';

/** SQLite starts a backup again whenever another process writes between two steps, so take it in one. */
const ALL_PAGES = 0x7fffffff;

/** Writes a snapshot of the database into the folder, and gives the ids of the finished models in it. */
export async function backUpDatabase(db: Db, folder: string): Promise<number[]> {
  const file = join(folder, DATABASE_FILE);
  await db.backup(file, { progress: () => ALL_PAGES });
  const copy = new Database(file);
  try {
    // Opening the copy must not start the work that the original is still doing.
    copy.exec(`
      DELETE FROM jobs WHERE state IN ('queued', 'running') AND NOT resumable;
      UPDATE jobs SET state = 'paused', stop = NULL, failure = NULL WHERE state IN ('queued', 'running', 'paused')`);
    return copy.prepare<[], number>(`SELECT id FROM models WHERE state != 'building'`).pluck().all();
  } finally {
    copy.close();
  }
}
