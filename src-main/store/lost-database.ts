/** Looks at a database's files before SQLite does, which would take an emptied one for new and trust any log. */
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { UserError } from '../contract/errors.ts';

/** SQLite's smallest page. It takes a file of one byte for an empty one. */
const LEAST_BYTES = 512;
/** The header's write version: 2 in a database that has a log, and 1 in a backup that was never opened. */
const WRITE_VERSION_AT = 18;

const logsOf = (file: string): string => `${basename(file)}-wal and ${basename(file)}-shm`;

export function refuseEmptied(file: string, newMark: string): void {
  const loss = (): string | undefined => {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return existsSync(`${file}-wal`) ? 'is missing beside its log' : undefined;
    return size < LEAST_BYTES ? 'has been emptied' : undefined;
  };
  // Looked at twice: another process may have made it, and removed the mark, in between.
  const found = loss() && !existsSync(newMark) && loss();
  if (!found) return;
  throw new UserError(
    'system',
    `The workspace's database is damaged: ${file} ${found}. Nothing was changed. Open a backup instead, or move ${logsOf(file)} away and put the backup's database here.`,
  );
}

/** Never call it on a file that this process has open: closing any handle on it gives up SQLite's locks. */
export function refuseForeignLog(file: string): void {
  if (!existsSync(`${file}-wal`)) return;
  const version = Buffer.alloc(1);
  const handle = openSync(file, 'r');
  try {
    readSync(handle, version, 0, 1, WRITE_VERSION_AT);
  } finally {
    closeSync(handle);
  }
  if (version[0] !== 1) return;
  throw new UserError(
    'system',
    `${file} comes from a backup, and the log of the database that it replaced would damage it. Nothing was changed. Move ${logsOf(file)} out of the folder.`,
  );
}
