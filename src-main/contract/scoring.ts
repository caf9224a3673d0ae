import { z } from 'zod';
import type { Scoring } from '../domain/types.ts';
import { scoringName } from './datasets.ts';
import { returning, rowId } from './define.ts';
import type { Run } from './runs.ts';

export interface Rescored {
  dataset: string;
  scoring: Scoring;
  /** The names of its splits and augmented copies that changed with it. */
  followed: string[];
  /** Of all those, with their new scores. */
  runs: Run[];
}

export const scoringJobs = {
  /** Changes a dataset's rules, and those of its splits and augmented copies that had the same. */
  'datasets.rescore': returning<Rescored>()(z.object({ datasetId: rowId, scoring: scoringName })),
};
