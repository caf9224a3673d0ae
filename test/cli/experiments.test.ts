import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { experimentFile, runExperiment } from '../support/experiments.ts';
import { trainingWorkspace } from '../support/training.ts';
import { atEnd, cli, cliEntry, tempFolder } from '../support/workspace.ts';

test('a dry run lists the trials, and neither downloads nor makes anything', async () => {
  const [workspace, cache] = [tempFolder(), tempFolder()];
  const env = { HF_HUB_CACHE: cache, SPANWISE_CACHE: cache, HF_HUB_OFFLINE: '1' };
  const { status, json } = await cli(workspace, ['experiment', 'few-sample', '--dry-run'], env);
  expect([status, json.trials.length, json.trainings]).toEqual([0, 27, 27]);
  expect(json.trials[1]).toMatchObject({ seed: 1, settings: { learningRate: '5e-5', batchSize: '16' } });
  expect(json.seconds).toBeGreaterThan(3600);
  expect(json.summary.join(' ')).toMatch(/18 checkpoints will be dropped.*will download distilbert.*licence/);
  expect(readdirSync(cache)).toEqual([]);
});

test('an experiment that is killed in mid-training ends with the weights of one that is not', async () => {
  const [steady, killed] = [await trainingWorkspace(), await trainingWorkspace()];
  const file = experimentFile(`
    saveEvery: 0
    seeds: [1, 2]
    keep: { seeds: all }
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
