/** Format 1 knew outside files by their path and time of modification. This is how its work is still found. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Recipe } from '../../contract/recipe.ts';
import { cachedModel } from '../../hub/model.ts';
import type { OutsideFiles } from '../../store/experiments.ts';
import { locateResource } from '../augment/resources.ts';

/** An item's time of creation is cut to whole seconds. */
const SECOND_MS = 1000;

const filesIn = (folder: string): string[] =>
  statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder)
        .map((name) => join(folder, name))
        .filter((file) => existsSync(file))
    : [];

/** What stood in a key for the folder or hub model of this name. */
export function formerModel(name: string): unknown {
  if (!isAbsolute(name)) {
    const cached = cachedModel(name);
    return cached && { kind: 'hub', name, commit: cached.commit };
  }
  const weights = filesIn(name).filter((file) => file.endsWith('.safetensors'));
  return [{ kind: 'folder', name }, Math.max(...weights.map((file) => statSync(file).mtimeMs))];
}

/** What stood in a key for a recipe's vector file. */
export function formerVectors({ vectors }: Recipe): unknown {
  const found = vectors && statSync(vectors, { throwIfNoEntry: false });
  return found ? [found.size, found.mtimeMs] : null;
}

/** Whether the files are surely those of that time. A program can put back a time of modification, but not of change. */
export function isUnchangedSince({ kind, name }: OutsideFiles, createdAt: number): boolean {
  // Its commit was in the key.
  if (kind === 'model' && !isAbsolute(name)) return true;
  const found = kind === 'model' ? { path: name, files: filesIn(name) } : locateResource({ kind, name });
  if (!found || found.files.length === 0) return false;
  return [found.path, ...found.files].every((path) => statSync(path).ctimeMs < createdAt + SECOND_MS);
}
