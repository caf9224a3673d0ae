/** The life cycle that datasets, models and runs share: named once, and made whole or not at all. */
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Dataset } from '../../contract/datasets.ts';
import { MAX_NAME_LENGTH, type ItemKind } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import type { Run } from '../../contract/runs.ts';
import { transaction } from '../../store/database.ts';
import { getDataset } from '../../store/datasets.ts';
import * as items from '../../store/items.ts';
import { jobReserving, releaseName, reserveName } from '../../store/reserved-names.ts';
import { listRuns } from '../../store/runs.ts';
import { trashedItems } from '../../store/trash.ts';
import { discardItem } from './discard.ts';
import { modelsWithFolder } from './folders.ts';
import type { Workspace } from './workspace.ts';

const NAMES_SUGGESTED = 12;

interface Made extends items.ItemRef {
  kind: ItemKind;
}

/** For whom the running code makes items: the job whose reserved names it may use, and the group that they join. */
const making = new AsyncLocalStorage<{ jobId?: number; group?: Made[] }>();

export const asJob = <Result>(jobId: number, work: () => Result): Result => making.run({ jobId }, work);

/** Finds a ready item by its id or its name. */
export function findItem(workspace: Workspace, kind: ItemKind, idOrName: number | string): items.ItemRef {
  if (typeof idOrName === 'number') {
    const item = items.readyItem(workspace.db, kind, idOrName);
    if (!item) throw new UserError('not-found', `That ${kind} is no longer in the workspace.`);
    return item;
  }
  const all = items.readyItems(workspace.db, kind);
  const found = all.find(({ name }) => name === idOrName);
  if (found) return found;
  if (trashedItems(workspace.db).some((item) => item.kind === kind && item.name === idOrName)) {
    throw new UserError('not-found', `The ${kind} "${idOrName}" is in the trash. Restore it first.`);
  }
  const names = all.slice(-NAMES_SUGGESTED).map(({ name }) => name);
  const known = names.length > 0 ? `It has: ${names.join(', ')}.` : `It has no ${kind} yet.`;
  throw new UserError('not-found', `The workspace has no ${kind} named "${idOrName}". ${known}`);
}

/** Why the name cannot be given, if so. */
function nameConflict({ db }: Workspace, kind: ItemKind, name: string): string | undefined {
  const job = jobReserving(db, kind, name, making.getStore()?.jobId);
  if (job) {
    return `A ${kind} named "${name}" is being made by job ${job.id}, "${job.title}", which is ${job.state}. Choose another name, or cancel that job.`;
  }
  if (items.isNameTaken(db, kind, name)) return `A ${kind} named "${name}" exists already. Choose another name.`;
  return undefined;
}

export function requireFreeName(workspace: Workspace, kind: ItemKind, name: string): void {
  const conflict = nameConflict(workspace, kind, name);
  if (conflict) throw new UserError('conflict', conflict);
}

/** The wanted name, with a number added when it is taken. A job that asks has it reserved. */
export function freeName(workspace: Workspace, kind: ItemKind, wanted: string): string {
  const find = (): string => {
    let name = wanted.slice(0, MAX_NAME_LENGTH);
    for (let n = 2; nameConflict(workspace, kind, name); n++) {
      name = `${wanted.slice(0, MAX_NAME_LENGTH - `-${n}`.length)}-${n}`;
    }
    return name;
  };
  const jobId = making.getStore()?.jobId;
  if (jobId === undefined) return find();
  return transaction(workspace.db, () => {
    const name = find();
    reserveName(workspace.db, jobId, kind, name);
    return name;
  });
}

/**
 * Makes an item all or nothing. `insert` adds its row, and `fill` the rest in as many short transactions
 * as it likes. Nobody sees the item until `fill` returns; after an error or a crash it is removed.
 */
export function buildItem<Result>(
  workspace: Workspace,
  kind: ItemKind,
  name: string,
  insert: () => number,
  fill: (id: number) => Promise<Result>,
): Promise<Result> {
  const { db } = workspace;
  return inGroup(workspace, async (group) => {
    const id = transaction(db, () => {
      requireFreeName(workspace, kind, name);
      // A database that was put back from an older copy does not know the models that were made since.
      if (kind === 'model') items.skipIds(db, 'models', modelsWithFolder(workspace));
      const inserted = insert();
      items.setItemOwner(db, kind, inserted, workspace.owner.id);
      return inserted;
    });
    group.push({ kind, id, name });
    const result = await fill(id);
    transaction(db, () => items.markItemReady(db, kind, id));
    return result;
  });
}

/**
 * The items that the work builds all appear when it ends, or none does, also after a crash. Until then each can be
 * read by its id, but is in no list. `record` runs in the transaction that shows them.
 */
export function together<Result>(
  workspace: Workspace,
  work: () => Promise<Result>,
  record?: (result: Result) => void,
): Promise<Result> {
  return inGroup(workspace, () => work(), record);
}

async function inGroup<Result>(
  workspace: Workspace,
  work: (group: Made[]) => Promise<Result>,
  record?: (result: Result) => void,
): Promise<Result> {
  const { db } = workspace;
  const outer = making.getStore();
  const group: Made[] = [];
  try {
    const result = await making.run({ ...outer, group }, work, group);
    const shown = outer?.group ? [] : group;
    if (shown.length > 0 || record) {
      workspace.write([...new Set(shown.map(({ kind }) => kind))], () => {
        for (const { kind, id, name } of shown) {
          items.setItemOwner(db, kind, id, null);
          releaseName(db, kind, name);
        }
        record?.(result);
      });
    }
    outer?.group?.push(...group);
    return result;
  } catch (error) {
    try {
      for (const { kind, id } of group) discardItem(workspace, kind, id);
    } catch {
      // A full disk can refuse this too. The next opening removes the items, and the first error is the cause.
    }
    throw error;
  }
}

export function requireDataset({ db }: Workspace, id: number): Dataset {
  const dataset = getDataset(db, id);
  if (!dataset) throw new UserError('not-found', 'That dataset is no longer in the workspace.');
  return dataset;
}

export function requireQuestions({ name, questions }: Dataset): void {
  if (questions > 0) return;
  throw new UserError(
    'refused',
    `"${name}" holds passages, but no questions. Write some on its page or with "annotate question", or put a list to every passage with "ask-each". Then use the dataset that this makes.`,
  );
}

export const requireRun = (workspace: Workspace, id: number): Run =>
  listRuns(workspace.db, { id: findItem(workspace, 'run', id).id })[0];
