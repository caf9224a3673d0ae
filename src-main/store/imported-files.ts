import type { Db } from './database.ts';

export interface ImportedFile {
  path: string;
  importedAs: string;
  stamp: string | null;
}

export function saveImportedFile(db: Db, file: ImportedFile): void {
  db.prepare('INSERT OR REPLACE INTO imported_files VALUES (:path, :importedAs, :stamp)').run(file);
}

export function importedFiles(db: Db): ImportedFile[] {
  return db.prepare<[], ImportedFile>('SELECT path, imported_as AS importedAs, stamp FROM imported_files').all();
}
