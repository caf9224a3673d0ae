/** From what the user calls a model to its files: a model of the workspace, else a folder, else a hub name. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { ModelFacts, ModelRef, ModelSource } from '../../contract/models.ts';
import { readModelFolder, type ModelFolder } from '../../engine/model-folder.ts';
import type { Watcher } from '../../hub/download.ts';
import { cachedModel, fetchModel } from '../../hub/model.ts';
import { isHubName } from '../../hub/repository.ts';
import { readyItems } from '../../store/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { requireModel } from './models.ts';

const NAMES_SUGGESTED = 12;

export interface ResolvedModel {
  source: ModelSource;
  checkpoint: ModelFolder;
}

/** Uses no network, and does not look inside. A hub model that the cache lacks has no `found`. */
export function locateModel(
  workspace: Workspace,
  ref: ModelRef,
): { name: string; found?: { source: ModelSource; folder: string } } {
  const id = typeof ref === 'number' ? ref : readyItems(workspace.db, 'model').find(({ name }) => name === ref)?.id;
  if (id !== undefined) {
    const { name, checkpoint } = requireModel(workspace, id);
    if (checkpoint) return { name, found: { source: { kind: 'workspace', name, id }, folder: checkpoint } };
    throw new UserError(
      'not-found',
      `The files of "${name}" were dropped to save disk space. Its runs and curves remain.`,
    );
  }
  const name = String(ref);
  const folder = resolve(name.replace(/^~(?=[\\/])/, homedir()));
  const entry = statSync(folder, { throwIfNoEntry: false });
  if (entry?.isDirectory()) return { name, found: { source: { kind: 'folder', name: folder }, folder } };
  if (entry)
    throw new UserError('bad-input', `${name} is a file. Name the model's folder, which holds its config.json.`);
  if (!isHubName(name)) throw unknownModel(workspace, name, 'Nor is it a hub name, such as owner/model.');
  const cached = cachedModel(name);
  return { name, found: cached && { source: { kind: 'hub', name, commit: cached.commit }, folder: cached.folder } };
}

function unknownModel(
  workspace: Workspace,
  name: string,
  hubSays: string,
  kind: UserError['kind'] = 'not-found',
): UserError {
  const names = readyItems(workspace.db, 'model').map((model) => model.name);
  const known = names.length > 0 ? ` (${names.slice(-NAMES_SUGGESTED).join(', ')})` : '';
  return new UserError(kind, `"${name}" is not a model of the workspace${known} or a folder. ${hubSays}`);
}

/** Checks the model's files, and downloads them first if it must. Without a watcher nothing is downloaded. */
export async function resolveModel(workspace: Workspace, ref: ModelRef, watcher?: Watcher): Promise<ResolvedModel> {
  const { name, found } = locateModel(workspace, ref);
  if (found && !(watcher && found.source.kind === 'hub'))
    return { source: found.source, checkpoint: await readModelFolder(found.folder, name) };
  if (!watcher) throw unknownModel(workspace, name, 'It has not been downloaded from the hub.');
  const { folder, commit } = await fetchModel(name, watcher).catch((error: unknown) => {
    // A name without an owner is more often a slip of the pen than a hub model.
    const unsure =
      error instanceof UserError && (error.kind === 'not-found' || (error.kind === 'download' && !name.includes('/')));
    throw unsure ? unknownModel(workspace, name, error.message, error.kind) : error;
  });
  return { source: { kind: 'hub', name, commit }, checkpoint: await readModelFolder(folder, name) };
}

export async function inspectModel(workspace: Workspace, ref: ModelRef): Promise<ModelFacts> {
  const { name, found } = locateModel(workspace, ref);
  if (!found) return { kind: 'hub', local: null };
  const { layers, maxPositions, bytes } = await readModelFolder(found.folder, name);
  return { kind: found.source.kind, local: { layers, maxPositions, bytes } };
}
