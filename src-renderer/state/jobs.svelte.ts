import type { JobKind } from '../../src-main/contract/index.ts';
import { hasEnded, type Job } from '../../src-main/contract/jobs.ts';
import { query, type Query } from '../api/query.svelte.ts';

let list: Query<Job[]>;
$effect.root(() => {
  list = query('jobs.list', () => ({}), ['job']);
});

/** The workspace's jobs, live, whichever process runs them. */
export const jobs = {
  get all(): Job[] {
    return list.value ?? [];
  },
  get(id: number | null | undefined): Job | undefined {
    return this.all.find((job) => job.id === id);
  },
  unfinished(...kinds: JobKind[]): Job[] {
    return this.all.filter((job) => !hasEnded(job) && (kinds.length === 0 || kinds.includes(job.kind as JobKind)));
  },
};
