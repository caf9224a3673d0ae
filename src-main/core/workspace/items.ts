/** The life cycle that datasets, models and runs share: named once, and made whole or not at all. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Dataset } from '../../contract/datasets.ts';
import { itemKind, MAX_NAME_LENGTH, type ItemKind } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import type { Run } from '../../contract/runs.ts';
import { transaction } from '../../store/database.ts';
import { getDataset } from '../../store/datasets.ts';
import * as items from '../../store/items.ts';
import { isAlive } from '../../store/owners.ts';
import { listRuns } from '../../store/runs.ts';
import { trashedItems } from '../../store/trash.ts';
import type { Workspace } from './workspace.ts';

const NAMES_SUGGESTED = 12;

export const checkpointFolder = (workspace: Workspace, modelId: number): string =>
  join(workspace.folder, 'models', String(modelId));

/** Finds a ready item by its id or its name. */
export function findItem(workspace: Workspace, kind: ItemKind, idOrName: number | string): items.ItemRef {
  const all = items.readyItems(workspace.db, kind);
  const found = all.find(({ id, name }) => id === idOrName || name === idOrName);
  if (found) return found;
  if (typeof idOrName === 'number') throw new UserError('not-found', `That ${kind} is no longer in the workspace.`);
  if (trashedItems(workspace.db).some((item) => item.kind === kind && item.name === idOrName)) {
    throw new UserError('not-found', `The ${kind} "${idOrName}" is in the trash. Restore it first.`);
  }
  const names = all.slice(-NAMES_SUGGESTED).map(({ name }) => name);
  const known = names.length > 0 ? `It has: ${names.join(', ')}.` : `It has no ${kind} yet.`;
  throw new UserError('not-found', `The workspace has no ${kind} named "${idOrName}". ${known}`);
}

export function requireFreeName(workspace: Workspace, kind: ItemKind, name: string): void {
  if (items.isNameTaken(workspace.db, kind, name)) {
    throw new UserError('conflict', `A ${kind} named "${name}" exists already. Choose another name.`);
  }
}

/** The wanted name, with a number added when it is taken. */
export function freeName(workspace: Workspace, kind: ItemKind, wanted: string): string {
  let name = wanted.slice(0, MAX_NAME_LENGTH);
  for (let n = 2; items.isNameTaken(workspace.db, kind, name); n++) {
    name = `${wanted.slice(0, MAX_NAME_LENGTH - `-${n}`.length)}-${n}`;
  }
  return name;
}

/**
 * Makes an item all or nothing. `insert` adds its row, and `fill` the rest in as many short transactions
 * as it likes. Nobody sees the item until `fill` returns; after an error or a crash it is removed.
 */
export async function buildItem<Result>(
  workspace: Workspace,
  kind: ItemKind,
  name: string,
  insert: () => number,
  fill: (id: number) => Promise<Result>,
): Promise<Result> {
  const { db } = workspace;
  const id = transaction(db, () => {
    requireFreeName(workspace, kind, name);
    const inserted = insert();
    items.setItemOwner(db, kind, inserted, workspace.owner.id);
    return inserted;
  });
  try {
    const result = await fill(id);
    workspace.write(kind, () => items.markItemReady(db, kind, id));
    return result;
  } catch (error) {
    try {
      discardItem(workspace, kind, id);
    } catch {
      // A full disk can refuse this too. The next opening removes the item, and the first error is the cause.
    }
    throw error;
  }
}

export function discardItem(workspace: Workspace, kind: ItemKind, id: number): void {
  if (kind === 'model') rmSync(checkpointFolder(workspace, id), { recursive: true, force: true });
  items.removeItem(workspace.db, kind, id);
}

export function discardAbandonedItems(workspace: Workspace): void {
  for (const kind of itemKind.options) {
    for (const { id, owner } of items.unfinishedItems(workspace.db, kind)) {
      if (isAlive(workspace.folder, owner)) continue;
      transaction(workspace.db, () => {
        // Its owner may have finished it and left since the list was read.
        if (items.unfinishedItems(workspace.db, kind).some((item) => item.id === id)) discardItem(workspace, kind, id);
      });
    }
  }
}

export function requireDataset({ db }: Workspace, id: number): Dataset {
  const dataset = getDataset(db, id);
  if (!dataset) throw new UserError('not-found', 'That dataset is no longer in the workspace.');
  return dataset;
}

export const requireRun = (workspace: Workspace, id: number): Run =>
  listRuns(workspace.db, { id: findItem(workspace, 'run', id).id })[0];
