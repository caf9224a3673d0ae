import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { experimentFile, runExperiment } from '../support/experiments.ts';
import { trainingWorkspace } from '../support/training.ts';
import { atEnd, cli, cliEntry, tempFolder } from '../support/workspace.ts';

test('a dry run lists the trials, and neither downloads nor makes anything', async () => {
  const workspace = tempFolder();
  const cache = tempFolder();
  const env = { HF_HUB_CACHE: cache, SPANWISE_CACHE: cache, HF_HUB_OFFLINE: '1' };
  const { status, json } = await cli(workspace, ['experiment', 'few-sample', '--dry-run'], env);
  expect([status, json.trials.length, json.trainings]).toEqual([0, 27, 27]);
  expect(json.trials[1]).toMatchObject({ seed: 1, settings: { learningRate: '5e-5', batchSize: '16' } });
  expect(json.seconds).toBeGreaterThan(3600);
  expect(json.summary.join(' ')).toMatch(/0.76% of .* is held out.*will download distilbert.*licence/);
  expect(json.dropped).toBe(0);
  expect(readdirSync(cache)).toEqual([]);
});

test('a plan of more than a day starts only with --yes, and so do more seeds of it', async () => {
  const { core, from } = await trainingWorkspace();
  const { folder } = core.workspace;
  // Its loss turns NaN at once, so the trial ends although it has a billion steps to go.
  const file = experimentFile('seeds: [1]\nstages:\n  - train: { maxSteps: 1000000000, learningRate: 1e30 }\n');
  const args = ['experiment', file, '--from', from, '--data', 'train', '--val', 'val'];
  const refusal = { status: 1, stderr: expect.stringMatching(/about [\d,]+ days.*Add --yes/) };
  const planned = async () => (await core.call('experiments.list', {})).map((experiment) => experiment.planned);

  expect(await cli(folder, args)).toMatchObject(refusal);
  expect(await planned()).toEqual([]);
  expect((await cli(folder, [...args, '--yes'])).stderr).toContain('NaN');
  expect(await cli(folder, ['resume', 'study', '--seeds', '2'])).toMatchObject(refusal);
  expect(await planned()).toEqual([1]);
  await cli(folder, ['resume', 'study', '--seeds', '2', '--yes']);
  expect(await planned()).toEqual([2]);
});

test('an experiment that is killed in mid-training ends with the weights of one that is not', async () => {
  const steady = await trainingWorkspace();
  const killed = await trainingWorkspace();
  const file = experimentFile(`
    saveEvery: 0
    seeds: [1, 2]
    stages:
      - augment: { techniques: delete, rate: 0.2 }
        train: { learningRate: 5e-3, batchSize: 8, maxSteps: 60, evalEvery: 24, decay: linear }
  `);
  const names = { data: 'train', val: 'val' };
  await runExperiment(
    steady.core,
    await steady.core.call('experiments.read', { source: file, from: steady.from, ...names }),
  );

  const { folder } = killed.core.workspace;
  const args = ['experiment', file, '--from', killed.from, '--data', 'train', '--val', 'val'];
  const child = spawn(process.execPath, [cliEntry, ...args, '--workspace', folder], { stdio: 'ignore' });
  atEnd(() => child.kill('SIGKILL'));
  const hasSavedSecondTraining = async () => {
    const [experiment] = await killed.core.call('experiments.list', {});
    const files = experiment?.done === 1 ? readdirSync(join(folder, 'experiments'), { recursive: true }) : [];
    return files.some((name) => name.endsWith('history.json') && !name.includes('partial'));
  };
  await expect.poll(hasSavedSecondTraining, { interval: 10, timeout: 150_000 }).toBe(true);
  child.kill('SIGKILL');
  await once(child, 'exit');
  const finished = await killed.core.call('models.list', {});
  expect(finished).toHaveLength(1);

  const { status, json, stderr } = await cli(folder, args);
  expect([status, json.trials.map(({ state }) => state)]).toEqual([0, ['done', 'done']]);
  expect(stderr).toContain('1 done already');
  expect(json.trials[0].modelId).toBe(finished[0].id);
  expect((await killed.core.call('jobs.list', {})).map(({ state }) => state)).toEqual(['done']);

  const weights = async ({ core }) =>
    (await core.call('models.list', {})).map(({ checkpoint }) =>
      readFileSync(join(checkpoint, 'model.safetensors'), 'base64'),
    );
  const [first, second] = await weights(steady);
  expect(first).not.toBe(second);
  expect(await weights(killed)).toEqual([first, second]);

  const members = json.trials.map(({ runs }) => runs[0].name);
  const voted = await cli(folder, ['ensemble', ...members, '--name', 'vote']);
  expect(voted.json).toMatchObject({ answered: 20, origin: { kind: 'vote' } });
  const averaged = await cli(folder, ['ensemble', ...members, '--dataset', 'val', '--name', 'mean']);
  expect(averaged.json.origin.models).toHaveLength(2);
});
