import { join } from 'node:path';
import Database from 'better-sqlite3';
import { UserError } from '../contract/errors.ts';
import { migrations } from './migrations/index.ts';

export type Db = Database.Database;

export const DATABASE_FILE = 'spanwise.db';
const BUSY_TIMEOUT_MS = 60_000;

export function openDatabase(folder: string, steps: readonly string[] = migrations): Db {
  const db = new Database(join(folder, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
  try {
    const format = formatOf(db);
    if (format > steps.length) {
      throw new UserError(
        'refused',
        `The workspace ${folder} comes from a newer Spanwise (format ${format}; this one reads up to ${steps.length}). Update Spanwise to open it.`,
      );
    }
    // Set only when the file is made. Filters scan a million answers in about half the time that 4 KiB pages take.
    db.pragma('page_size = 16384');
    useWriteAheadLog(db);
    // In WAL mode, only FULL makes a commit outlive a power cut.
    db.pragma('synchronous = FULL');
    // On macOS a plain sync stops at the drive's cache.
    db.pragma('fullfsync = ON');
    if (format < steps.length) migrate(db, folder, steps);
    db.pragma('foreign_keys = ON');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Runs the work as one transaction. It takes the write lock first, so that it waits for another process rather than fails. */
export function transaction<Result>(db: Db, work: () => Result): Result {
  return db.transaction(work).immediate();
}

/** When two processes make one workspace at once, SQLite fails the second without waiting for the first. */
function useWriteAheadLog(db: Db): void {
  try {
    db.pragma('journal_mode = WAL');
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    // A transaction does wait.
    transaction(db, () => {});
    db.pragma('journal_mode = WAL');
  }
}

function formatOf(db: Db): number {
  return db.pragma('user_version', { simple: true }) as number;
}

function migrate(db: Db, folder: string, steps: readonly string[]): void {
  const from = formatOf(db);
  if (from > 0) db.prepare('VACUUM INTO ?').run(join(folder, `spanwise-format-${from}-${Date.now()}.db`));
  // SQLite changes a table by making it anew, and dropping the old one would delete every row that refers to it.
  db.pragma('foreign_keys = OFF');
  for (const [format, step] of steps.entries()) {
    transaction(db, () => {
      // Read under the lock: another process may have taken this step.
      if (formatOf(db) !== format) return;
      db.exec(step);
      if (db.prepare('PRAGMA foreign_key_check').get()) throw new Error(`Format ${format + 1} breaks a foreign key.`);
      db.pragma(`user_version = ${format + 1}`);
    });
  }
}
