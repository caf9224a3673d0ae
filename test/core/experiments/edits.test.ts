import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { resumeExperiment, runExperiment } from '../../support/experiments.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { cli } from '../../support/workspace.ts';

let core, spec;

beforeEach(async () => {
  let from;
  ({ core, from } = await trainingWorkspace());
  await addDataset(core, 'test', digitPassages('an', 10));
  spec = { from, data: 'train', val: 'val', stages: [{ holdout: 0, train: { maxSteps: 2 } }], seeds: [1] };
});

const find = (dataset, key) => core.call('annotations.find', { datasetId: core.idOf('dataset', dataset), key });
const correct = async (dataset, key) =>
  core.call('annotations.correct', { questionId: await find(dataset, key), edit: { action: 'unanswerable' } });
const create = (spec) => core.call('experiments.create', { spec });
const modelsOf = ({ trials }) => Promise.all(trials.map(({ modelId }) => core.call('models.get', { id: modelId })));

test('a correction makes the same command a new experiment, unless its set is only reported on', async () => {
  const same = { ...spec, name: 'same', evaluate: ['test'] };
  const { id } = await create(same);
  await correct('test', 'an0');
  expect(await create(same)).toMatchObject({ id, editedSince: false });
  await correct('train', 'the0');
  expect(await create(same)).toMatchObject({ name: 'same-2', editedSince: false });
  await correct('val', 'a0');
  expect((await create(same)).name).toBe('same-3');
  expect((await create({ ...same, seeds: [2] })).name).toBe('same-3');
  expect((await core.call('experiments.get', { id })).editedSince).toBe(true);
});

test('later trials are split, augmented, trained and validated with the edits that the experiment was made with', async () => {
  const rows = [{ name: 'plain' }, { name: 'split', set: { holdout: 0.2, techniques: 'swap' } }];
  await correct('train', 'the0');
  await correct('val', 'a0');
  const { id } = await create({ ...spec, name: 'frozen', rows });
  await correct('train', 'the1');
  await resumeExperiment(core, { id });
  await correct('val', 'a1');
  const extended = await resumeExperiment(core, { id, addSeeds: [2] });

  const [plain1, split1, plain2, split2] = (await modelsOf(extended)).map(({ origin }) => origin);
  for (const { data, validation } of [plain1, plain2]) expect([data.corrected, validation.corrected]).toEqual([1, 1]);
  expect(split2.validation.id).toBe(split1.validation.id);
  expect((await core.call('datasets.get', { id: split1.validation.id })).origin.corrected).toBe(1);
  expect((await cli(core.workspace.folder, ['results', 'frozen'])).stderr).toContain('have been edited since');
});

test('a variant rejected in a set that the experiment made counts as an edit', async () => {
  const augmented = {
    ...spec,
    name: 'augmented',
    stages: [{ ...spec.stages[0], augment: { techniques: ['swap'], rate: 0.5 } }],
  };
  const [before] = await modelsOf(await runExperiment(core, augmented));
  const last = core.workspace.db.prepare('SELECT key FROM questions WHERE dataset_id = ? ORDER BY id DESC').pluck();
  await core.call('augment.reject', { datasetId: before.origin.data.id, keys: [last.get(before.origin.data.id)] });

  const again = await runExperiment(core, augmented);
  expect(again.name).toBe('augmented-2');
  expect((await modelsOf(again))[0].origin.data.questions).toBe(before.origin.data.questions - 1);
});

test('a paused training shows its disk use, and goes on from its state after a correction', async () => {
  await correct('train', 'the0');
  const { id } = await create({
    ...spec,
    name: 'paused',
    saveEvery: 0,
    stages: [{ holdout: 0, train: { maxSteps: 150 } }],
  });
  const stateBytes = () => core.call('experiments.stateBytes', { id });
  const stepsOf = (job) => job.progress?.detail?.training?.losses.at(-1)?.step ?? 0;
  const job = await core.call('experiments.start', { id });
  await expect.poll(() => stepsOf(core.queue.get(job.id)), { interval: 10, timeout: 150_000 }).toBeGreaterThan(2);
  await core.call('jobs.pause', job);
  expect((await core.call('jobs.wait', job)).state).toBe('paused');
  expect(await stateBytes()).toBeGreaterThan(0);
  const folder = join(core.workspace.folder, 'experiments', String(id));
  const [state] = readdirSync(folder);

  await correct('train', 'the2');
  await core.call('experiments.start', { id });
  const states = new Set();
  const ended = await core.queue.wait(job.id, () => {
    if (existsSync(folder)) for (const name of readdirSync(folder)) states.add(name);
  });
  expect([ended.state, [...states], await stateBytes()]).toEqual(['done', [state], 0]);
  const [model] = await modelsOf(await core.call('experiments.get', { id }));
  expect(model.origin.data.corrected).toBe(1);
});
