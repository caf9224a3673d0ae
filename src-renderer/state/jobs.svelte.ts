import type { JobKind } from '../../src-main/contract/index.ts';
import { hasEnded, type Job } from '../../src-main/contract/jobs.ts';
import type { SavedWork } from '../../src-main/contract/trainings.ts';
import { query, type Query } from '../api/query.svelte.ts';

let list: Query<Job[]>;
let saved: Query<SavedWork[]>;
$effect.root(() => {
  list = query('jobs.list', () => ({}), ['job']);
  saved = query('trainings.saved', () => ({}), ['job']);
});

/** The workspace's jobs, live, whichever process runs them. */
export const jobs = {
  get all(): Job[] {
    return list.value ?? [];
  },
  get(id: number | null | undefined): Job | undefined {
    return this.all.find((job) => job.id === id);
  },
  /** What trainings that are not running have on disk. */
  get saved(): SavedWork[] {
    return saved.value ?? [];
  },
  savedBy(id: number): SavedWork | undefined {
    return this.saved.find(({ jobId }) => jobId === id);
  },
  unfinished(...kinds: JobKind[]): Job[] {
    return this.all.filter((job) => !hasEnded(job) && (kinds.length === 0 || kinds.includes(job.kind as JobKind)));
  },
};
