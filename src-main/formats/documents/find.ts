/** Which files the user's paths stand for, and what kind each is. */
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import { count } from '../../present/wording.ts';
import { DOCUMENT_LIMITS } from './limits.ts';

const EXTENSIONS = {
  text: 'txt text rst',
  markdown: 'md markdown mdown mdx',
  html: 'html htm xhtml',
  pdf: 'pdf',
  word: 'docx docm',
  table: 'csv tsv xlsx jsonl ndjson json parquet',
  /** Documents that are not read, and can be saved as one that is. */
  convertible: 'doc rtf odt pages epub pptx ppt mht mhtml',
};
export type DocumentKind = keyof typeof EXTENSIONS;

export function kindOf(path: string): DocumentKind | undefined {
  const extension = extname(path.replace(/\.gz$/i, '')).slice(1).toLowerCase();
  return (Object.keys(EXTENSIONS) as DocumentKind[]).find((kind) => EXTENSIONS[kind].split(' ').includes(extension));
}

export interface FoundFile {
  path: string;
  /** From the nearest folder that holds all that was named. */
  name: string;
  /** Whether the user named it, rather than a folder above it. */
  isNamed: boolean;
}

/** Hidden files, Office's lock files, and what systems and browsers leave beside the user's own. */
const CLUTTER = /^(\.|~\$)|^(thumbs\.db|desktop\.ini|__macosx|node_modules)$/i;
const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;

const tooMany = (limit: number, what: string): UserError =>
  new UserError('refused', `That is past the limit of ${count(limit)} ${what}. Import a smaller folder.`);

/** Links to folders are not followed, since they can lead in a circle. */
async function* filesIn(folder: string, searched: { entries: number }): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true });
  searched.entries += entries.length;
  if (searched.entries > DOCUMENT_LIMITS.folderEntries) throw tooMany(DOCUMENT_LIMITS.folderEntries, 'files searched');
  for (const entry of entries
    .filter(({ name }) => !CLUTTER.test(name))
    .sort((a, b) => inNaturalOrder(a.name, b.name))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesIn(path, searched);
    else yield path;
  }
}

function commonFolder(folders: string[]): string {
  return folders.reduce((common, folder) => {
    let above = common;
    while (relative(above, folder).split(sep)[0] === '..' && dirname(above) !== above) above = dirname(above);
    return above;
  });
}

/** Each file once, in order, with a name for the whole. */
export async function findFiles(paths: string[], signal: AbortSignal): Promise<{ files: FoundFile[]; name: string }> {
  const found = new Map<string, Omit<FoundFile, 'name'>>();
  const folders: string[] = [];
  const searched = { entries: 0 };
  let documents = 0;
  for (const given of paths.map((path) => resolve(path))) {
    const isNamed = !(await stat(given)).isDirectory();
    folders.push(isNamed ? dirname(given) : given);
    for await (const path of isNamed ? [given] : filesIn(given, searched)) {
      signal.throwIfAborted();
      const isRead = isNamed || kindOf(path) !== undefined;
      const identity = isRead ? await realpath(path).catch(() => path) : path;
      if (found.has(identity)) continue;
      found.set(identity, { path, isNamed });
      if (isRead && ++documents > DOCUMENT_LIMITS.files) throw tooMany(DOCUMENT_LIMITS.files, 'documents at a time');
    }
  }
  const top = commonFolder(folders);
  const files = Array.from(found.values(), (file) => ({
    ...file,
    name: relative(top, file.path).replaceAll(sep, '/'),
  }));
  const isOneFile = files.length === 1 && files[0].isNamed;
  return { files, name: (isOneFile ? basename(files[0].path, extname(files[0].path)) : basename(top)) || 'documents' };
}
