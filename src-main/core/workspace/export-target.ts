import { statSync } from 'node:fs';
import { UserError } from '../../contract/errors.ts';
import type { ExportPath } from '../../formats/write-file.ts';
import type { Db } from '../../store/database.ts';
import { sourceFiles } from '../../store/datasets.ts';

/** The same for all of a file's names and links; undefined when it cannot be reached. */
function identity(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** Gives the path for an export to write, unless it holds the user's own labelled data. */
export function exportTarget({ db }: { db: Db }, file: string): ExportPath {
  const target = identity(file);
  const source = target && sourceFiles(db).find(({ path }) => identity(path) === target);
  if (!source) return file as ExportPath;
  throw new UserError(
    'refused',
    `"${source.dataset}" was imported from ${file}, which is never overwritten. Name another file.`,
  );
}
