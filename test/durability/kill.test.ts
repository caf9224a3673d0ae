import { test } from 'vitest';
import { tempFolder } from '../support/workspace.ts';
import { ACTIVITIES } from './activities.ts';
import { Killer } from './killer.ts';

const killer = new Killer(tempFolder());

// One kill each; `npm run test:kills` does a thousand.
test.each(Object.keys(ACTIVITIES))(
  'a kill during "%s" loses nothing, and leaves nothing half made',
  async (activity) => {
    await killer.kill(activity, 0);
  },
);
