import { randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../contract/errors.ts';

type Chunk = string | Uint8Array;
export type Content = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;
/** A path that the core's `exportTarget` has cleared for writing. */
export type ExportPath = string & { readonly cleared: true };

/** Writes a file whole or not at all: after an error, a cancel or a crash, what was there before is still there. */
export async function writeFileAtomic(path: ExportPath, content: Content, signal?: AbortSignal): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new UserError('bad-input', `${path} is a folder. Name a file to write.`);
  // A pipe or a device, such as /dev/stdout, must be written to rather than replaced.
  if (existing && !existing.isFile()) return writeFile(path, content, { signal });

  const target = existing ? await realpath(path) : resolve(path);
  const partial = join(dirname(target), `.spanwise-${randomUUID()}.part`);
  await mkdir(dirname(target), { recursive: true });
  try {
    const file = await open(partial, 'wx', existing?.mode);
    try {
      await writeFile(file, content, { signal });
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    throw error instanceof Error && 'path' in error && error.path === partial ? Object.assign(error, { path }) : error;
  }
}
