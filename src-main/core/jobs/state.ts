import { rmSync } from 'node:fs';
import { getJob } from '../../store/jobs.ts';
import { jobStateFolder, jobsWithState } from '../workspace/folders.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Removes the saved state of jobs that are done or gone. One that failed or was cancelled keeps it, and can go on. */
export function removeSpentState(workspace: Workspace): void {
  for (const id of jobsWithState(workspace)) {
    const state = getJob(workspace.db, id)?.state;
    if (state === undefined || state === 'done')
      rmSync(jobStateFolder(workspace, id), { recursive: true, force: true, maxRetries: 3 });
  }
}
