import { UserError } from '../../contract/errors.ts';
import type { runJobs, Run } from '../../contract/runs.ts';
import type { Prediction } from '../../domain/types.ts';
import { vote } from '../../domain/vote.ts';
import { readPredictions } from '../../store/answers.ts';
import type { Db } from '../../store/database.ts';
import { listRuns } from '../../store/runs.ts';
import type { Runners } from '../jobs/runner.ts';
import { pickingSetsOfRun } from '../lineage/picked.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createRun } from './create.ts';

export interface VoteOrigin {
  kind: 'vote';
  runs: { id: number; name: string }[];
  /** The fingerprints of the sets that picked a checkpoint behind any of them. */
  pickedOn: string[];
}

export const voteRunner: Runners<typeof runJobs>['vote'] = {
  heavy: false,
  makes: ({ name }) => [{ kind: 'run', name }],
  title: (workspace, { name, runIds }) => `Combine ${voters(workspace, runIds).length} runs as ${name}`,
  run(workspace, { name, runIds }, job) {
    const runs = voters(workspace, runIds);
    const pickedOn = [...new Set(runs.flatMap(pickingSetsOfRun))];
    const origin: VoteOrigin = { kind: 'vote', runs: runs.map(({ id, name }) => ({ id, name })), pickedOn };
    return createRun(workspace, { name, datasetId: runs[0].datasetId, origin }, winners(workspace.db, runs), job);
  },
};

function voters(workspace: Workspace, runIds: number[]): Run[] {
  const runs = runIds.map((id) => listRuns(workspace.db, { id: findItem(workspace, 'run', id).id })[0]);
  const [first] = runs;
  const stray = runs.find(({ datasetId }) => datasetId !== first.datasetId);
  if (!stray) return runs;
  throw new UserError(
    'refused',
    `Runs can vote on one dataset only: "${first.name}" is on "${first.dataset}", and "${stray.name}" on "${stray.dataset}".`,
  );
}

/** A run without an answer to a question has no vote on it. */
function* winners(db: Db, runs: Run[]): Generator<Prediction> {
  const ballots = new Map<string, Prediction[]>();
  for (const { id } of runs) {
    for (const prediction of readPredictions(db, id, { nbest: false })) {
      const earlier = ballots.get(prediction.key);
      if (earlier) earlier.push(prediction);
      else ballots.set(prediction.key, [prediction]);
    }
  }
  for (const cast of ballots.values()) yield vote(cast);
}
