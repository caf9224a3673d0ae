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
    db.pragma('journal_mode = WAL');
    // In WAL mode, only FULL makes a commit outlive a power cut.
    db.pragma('synchronous = FULL');
    db.pragma('foreign_keys = ON');
    if (format < steps.length) migrate(db, folder, steps);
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

function formatOf(db: Db): number {
  return db.pragma('user_version', { simple: true }) as number;
}

function migrate(db: Db, folder: string, steps: readonly string[]): void {
  const from = formatOf(db);
  if (from > 0) db.prepare('VACUUM INTO ?').run(join(folder, `spanwise-format-${from}-${Date.now()}.db`));
  for (const [format, step] of steps.entries()) {
    transaction(db, () => {
      // Read under the lock: another process may have taken this step.
      if (formatOf(db) !== format) return;
      db.exec(step);
      db.pragma(`user_version = ${format + 1}`);
    });
  }
}
