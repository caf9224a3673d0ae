/** Exports and backups are written beside their place and then renamed. A killed process leaves that copy behind. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isPartial, PARTIAL_TOKEN } from '../../formats/write-file.ts';
import { transaction } from '../../store/database.ts';
import { isAlive } from '../../store/owners.ts';
import { addPartialFolder, partialFolders, removePartialFolder } from '../../store/partial-files.ts';
import type { Workspace } from './workspace.ts';

/** Call it before the first byte is written there. */
export function expectPartialsIn(workspace: Workspace, folder: string): void {
  const { db, owner } = workspace;
  workspace.writes++;
  transaction(db, () => addPartialFolder(db, { folder, token: PARTIAL_TOKEN, owner: owner.id }));
}

export function removeAbandonedPartials(workspace: Workspace): void {
  const { db } = workspace;
  for (const partial of partialFolders(db)) {
    const { folder, token, owner } = partial;
    if (owner === workspace.owner.id || isAlive(workspace.folder, owner)) continue;
    try {
      // This process removes its own, and may be writing one for another workspace.
      const names = token !== PARTIAL_TOKEN && existsSync(folder) ? readdirSync(folder) : [];
      for (const name of names.filter((each) => isPartial(each, token)))
        rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
      transaction(db, () => removePartialFolder(db, partial));
    } catch {
      // A folder that refuses must not keep the workspace shut. The next opening tries again.
    }
  }
}
