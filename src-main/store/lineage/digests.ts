import type { Db } from '../database.ts';

export const knownDigest = (db: Db, path: string, stamp: string): string | undefined =>
  db
    .prepare<[string, string], string>('SELECT digest FROM file_digests WHERE path = ? AND stamp = ?')
    .pluck()
    .get(path, stamp);

export function saveDigest(db: Db, path: string, stamp: string, digest: string): void {
  db.prepare('INSERT OR REPLACE INTO file_digests VALUES (?, ?, ?)').run(path, stamp, digest);
}
