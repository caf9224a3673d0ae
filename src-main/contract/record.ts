import { z } from 'zod';
import { itemName, returning, rowId } from './define.ts';
import type { Run } from './runs.ts';

/** How a run was made, from the data and the starting model on. */
export interface RunRecord {
  steps: { title: string; facts: [name: string, value: string][] }[];
  /** Why it cannot be made again; null if it can. */
  obstacle: string | null;
}

export interface Rerun extends Run {
  /** Questions whose answer is not the one of the run that was repeated. */
  differ: number;
}

export const recordCalls = {
  'runs.record': returning<RunRecord>()(z.object({ runId: rowId })),
};

export const recordJobs = {
  /** Trains and predicts again as a run's record says. */
  rerun: returning<Rerun>()(z.object({ runId: rowId, name: itemName })),
};
