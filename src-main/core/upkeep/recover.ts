import { rmSync } from 'node:fs';
import { modelsWithoutCheckpoint } from '../../store/items.ts';
import { discardAbandonedItems } from '../workspace/discard.ts';
import { checkpointFolder } from '../workspace/folders.ts';
import { removeAbandonedPartials } from '../workspace/partial-files.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Clears away what killed processes left half done. */
export function recover(workspace: Workspace): void {
  discardAbandonedItems(workspace);
  removeAbandonedPartials(workspace);
  for (const id of modelsWithoutCheckpoint(workspace.db))
    rmSync(checkpointFolder(workspace, id), { recursive: true, force: true });
}
