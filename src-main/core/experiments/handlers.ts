import type { experimentCalls, experimentJobs } from '../../contract/experiments.ts';
import { writeFileAtomic } from '../../formats/write-file.ts';
import * as store from '../../store/experiments.ts';
import { requeueJob } from '../../store/jobs.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { estimateExperiment } from './estimate.ts';
import { experimentText, readExperiment, readPresets } from './file.ts';
import { withOverrides } from './overrides.ts';
import * as records from './records.ts';
import { runExperiment } from './run.ts';

export const experimentHandlers: Handlers<typeof experimentCalls> = {
  'experiments.presets': readPresets,
  'experiments.read': async (_workspace, { source, ...overrides }) =>
    withOverrides(await readExperiment(source), overrides),
  'experiments.save': (workspace, { spec, file }) =>
    writeFileAtomic(exportTarget(workspace, file), experimentText(spec, file)),
  'experiments.estimate': (workspace, { spec }) => estimateExperiment(workspace, spec),
  'experiments.create': async (workspace, { spec }) =>
    records.describeExperiment(workspace, await records.createExperiment(workspace, spec)),
  'experiments.start': (workspace, { id, retry, addSeeds }, queue) =>
    workspace.write(['experiment', 'job'], () => {
      const { db, owner } = workspace;
      const experiment = records.requireExperiment(workspace, id);
      if (addSeeds) records.addSeeds(workspace, experiment, addSeeds);
      const retried = store.listTrials(db, id).filter((trial) => retry.includes(trial.id));
      for (const trial of retried) store.setTrialFailure(db, trial.id, null);
      const job = records.unfinishedJobOf(workspace, id);
      if (job) requeueJob(db, job.id, owner.id);
      return job ? queue.get(job.id) : queue.add('experiment', { id });
    }),
  'experiments.list': ({ db }) => store.listExperiments(db),
  'experiments.get': (workspace, { id }) => records.describeExperiment(workspace, id),
  'experiments.stateBytes': (workspace, { id }) => records.stateBytes(workspace, id),
  'experiments.remove': (workspace, { id }) => records.removeExperiment(workspace, id),
  'experiments.curves': (workspace, { id, rows }) => records.curvesOf(workspace, id, rows),
};

export const experimentRunners: Runners<typeof experimentJobs> = {
  experiment: {
    heavy: true,
    resumable: true,
    title: (workspace, { id }) => `Experiment ${records.requireExperiment(workspace, id).name}`,
    run: (workspace, { id }, job) => runExperiment(workspace, id, job),
    retry: (workspace, { id }) =>
      workspace.write('experiment', () => {
        for (const trial of store.listTrials(workspace.db, id)) store.setTrialFailure(workspace.db, trial.id, null);
      }),
  },
};
