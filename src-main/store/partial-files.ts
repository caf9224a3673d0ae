import type { Db } from './database.ts';

export interface PartialFolder {
  folder: string;
  token: string;
  owner: string;
}

export function addPartialFolder(db: Db, partial: PartialFolder): void {
  db.prepare('INSERT OR IGNORE INTO partial_files VALUES (:folder, :token, :owner)').run(partial);
}

export function partialFolders(db: Db): PartialFolder[] {
  return db.prepare<[], PartialFolder>('SELECT folder, token, owner FROM partial_files').all();
}

export function removePartialFolder(db: Db, { owner, folder }: PartialFolder): void {
  db.prepare('DELETE FROM partial_files WHERE owner = ? AND folder = ?').run(owner, folder);
}
