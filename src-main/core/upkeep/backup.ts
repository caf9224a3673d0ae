import { existsSync, readdirSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import { syncFolder } from '../../engine/durable.ts';
import { backUpDatabase } from '../../store/backup.ts';
import type { JobContext } from '../jobs/runner.ts';
import { checkpointFolder } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function checkBackupTarget(workspace: Workspace, folder: string): void {
  if ((resolve(folder) + sep).startsWith(workspace.folder + sep)) {
    throw new UserError('refused', 'A backup cannot lie inside the workspace. Choose a folder elsewhere.');
  }
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new UserError('conflict', `${folder} is not empty. Choose a new or empty folder for the backup.`);
  }
}

/** Copies the workspace while it is in use. The copy is a workspace, and appears whole or not at all. */
export async function backUp(
  workspace: Workspace,
  target: string,
  job: JobContext,
): Promise<{ folder: string; models: number }> {
  const folder = resolve(target);
  checkBackupTarget(workspace, folder);
  await mkdir(dirname(folder), { recursive: true });
  const staging = await mkdtemp(`${folder}.partial-`);
  try {
    job.report({ phase: 'Copying the database' });
    const modelIds = await backUpDatabase(workspace.db, staging);
    const checkpoints = modelIds.map((id) => checkpointFolder(workspace, id)).filter((path) => existsSync(path));
    for (const [done, checkpoint] of checkpoints.entries()) {
      job.signal.throwIfAborted();
      job.report({ phase: 'Copying', done, total: checkpoints.length, unit: 'models' });
      const copy = join(staging, relative(workspace.folder, checkpoint));
      await cp(checkpoint, copy, { recursive: true });
      await syncFolder(copy);
    }
    await rename(staging, folder);
    await syncFolder(folder);
    return { folder, models: checkpoints.length };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
