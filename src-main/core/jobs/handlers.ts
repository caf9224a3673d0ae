import type { jobCalls } from '../../contract/jobs.ts';
import { UserError } from '../../contract/errors.ts';
import * as jobs from '../../store/jobs.ts';
import type { Handlers } from '../define.ts';

export const jobHandlers: Handlers<typeof jobCalls> = {
  'jobs.list': ({ db, owner }) =>
    [...jobs.unfinishedJobs(db), ...jobs.endedJobs(db)].map((job) => ({ ...job, isOwn: job.owner === owner.id })),
  'jobs.start': (_workspace, { kind, input }, queue) => queue.add(kind, input),
  'jobs.wait': (_workspace, { id }, queue) => queue.wait(id),
  'jobs.cancel': (workspace, { id }) => workspace.write('job', () => jobs.requestStop(workspace.db, id, 'cancelled')),
  'jobs.pause': (workspace, { id }, queue) => {
    if (!queue.get(id).resumable) throw new UserError('refused', 'This kind of job cannot be paused.');
    workspace.write('job', () => jobs.requestStop(workspace.db, id, 'paused'));
  },
  'jobs.resume': (workspace, { id }) =>
    workspace.write('job', () => jobs.requeueJob(workspace.db, id, workspace.owner.id)),
  'jobs.move': (workspace, { id, direction }) =>
    workspace.write('job', () => {
      const waiting = jobs.unfinishedJobs(workspace.db).filter(({ state }) => state !== 'running');
      const place = waiting.findIndex((job) => job.id === id);
      const neighbour = waiting[place + (direction === 'earlier' ? -1 : 1)];
      if (place >= 0 && neighbour) jobs.swapJobs(workspace.db, id, neighbour.id);
    }),
  'jobs.clear': (workspace) => workspace.write('job', () => jobs.clearEndedJobs(workspace.db)),
};
