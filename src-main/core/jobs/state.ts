import { rmSync } from 'node:fs';
import { getJob } from '../../store/jobs.ts';
import { jobStateFolder, jobsWithState } from '../workspace/folders.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Removes the saved state of jobs that are done. One that failed or was cancelled keeps it, and can go on. */
export function removeSpentState(workspace: Workspace): void {
  for (const id of jobsWithState(workspace)) {
    if (getJob(workspace.db, id)?.state === 'done')
      rmSync(jobStateFolder(workspace, id), { recursive: true, force: true, maxRetries: 3 });
  }
}
