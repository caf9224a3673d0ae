import type { runCalls } from '../../contract/runs.ts';
import { listRuns } from '../../store/runs.ts';
import type { Handlers } from '../define.ts';
import { scoreRun } from './score.ts';

export const runHandlers: Handlers<typeof runCalls> = {
  'runs.list': ({ db }, filter) => listRuns(db, filter),
  'runs.score': (workspace, { id, ...slice }) => scoreRun(workspace, id, slice),
};
