import { join } from 'node:path';
import Database from 'better-sqlite3';
import { UserError } from '../contract/errors.ts';
import { DATABASE_FILE, type Db } from './database.ts';

/** SQLite starts a backup again whenever another process writes between two steps, so take it in one. */
const ALL_PAGES = 0x7fffffff;

/** A model that has files, as the database knows them. */
export interface KeptCheckpoint {
  id: number;
  name: string;
  bytes: number;
  /** The digest of its weights, if one was taken. */
  weights: string | null;
  isTrashed: 0 | 1;
}

function withCopy<Result>(folder: string, use: (copy: Db) => Result): Result {
  const copy = new Database(join(folder, DATABASE_FILE), { fileMustExist: true });
  try {
    return use(copy);
  } finally {
    copy.close();
  }
}

function requireSound(copy: Db): void {
  const finding = copy.pragma('integrity_check(1)', { simple: true }) as string;
  const orphan = finding === 'ok' && copy.prepare<[], { table: string }>('PRAGMA foreign_key_check').get();
  if (finding === 'ok' && !orphan) return;
  const cause = orphan ? `a row of ${orphan.table} has lost what it belongs to` : finding.split('\n').at(-1);
  throw new UserError('system', `The workspace's database is damaged: ${cause}`);
}

/**
 * Writes a checked snapshot of one folder's database into another. It only reads the first, and so holds up no
 * writer; but it takes seconds and cannot be interrupted, so it is a worker's task.
 */
export async function backUpDatabase({ from, to }: { from: string; to: string }): Promise<KeptCheckpoint[]> {
  const original = new Database(join(from, DATABASE_FILE), { readonly: true });
  try {
    await original.backup(join(to, DATABASE_FILE), { progress: () => ALL_PAGES });
  } finally {
    original.close();
  }
  return withCopy(to, (copy) => {
    requireSound(copy);
    // Opening the copy must neither start the work that the original is still doing, nor clear away its exports.
    copy.exec(`
      DELETE FROM jobs WHERE state IN ('queued', 'running') AND NOT resumable;
      UPDATE jobs SET state = 'paused', stop = NULL, failure = NULL WHERE state IN ('queued', 'running', 'paused');
      DELETE FROM partial_files`);
    // If this database is put back, it must not take a model that was finished since for an abandoned one.
    copy.exec('DELETE FROM models WHERE owner IS NOT NULL');
    // So that it is told from the database whose log it may be put beside.
    copy.pragma('journal_mode = DELETE');
    const select = `SELECT id, name, bytes, nullif(weights, '') AS weights, state = 'deleted' AS isTrashed
      FROM models LEFT JOIN trainings ON model_id = id WHERE owner IS NULL AND bytes > 0`;
    return copy.prepare<[], KeptCheckpoint>(select).all();
  });
}

export function dropCheckpointInBackup(folder: string, id: number): void {
  withCopy(folder, (copy) => copy.prepare('UPDATE models SET bytes = 0 WHERE id = ?').run(id));
}
