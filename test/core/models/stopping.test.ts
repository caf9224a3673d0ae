import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { reachStep, trainingWorkspace } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const SETTINGS = { learningRate: 5e-3, batchSize: 8, maxSteps: 150, evalEvery: 10, warmup: 0.1, decay: 'linear' };
const ENDLESS = { ...SETTINGS, maxSteps: 1_000_000, warmup: 0 };

const weightsOf = ({ checkpoint }) => readFileSync(join(checkpoint, 'model.safetensors'));
const stateOf = (core) => {
  const folder = join(core.workspace.folder, 'job-state');
  return existsSync(folder) ? readdirSync(folder) : [];
};

/** A new workspace, with a training that has got past step 10. */
async function underWay(settings, more = {}) {
  const { core, ...given } = await trainingWorkspace();
  const input = { ...given, name: 'tuned', settings, ...more };
  const { id } = await core.call('jobs.start', { kind: 'train', input });
  await reachStep(core, id, 11);
  return { core, id, input };
}

async function stop(core, how, id) {
  await core.call(how, { id });
  return core.call('jobs.wait', { id });
}

test('a quit saves the training, and the next start ends it with the weights of an unbroken one', async () => {
  const { core: first, id, input } = await underWay({ ...SETTINGS, maxSteps: 400 });
  await first.close();
  const core = openCore(first.workspace.folder);
  const [{ training }] = await core.call('trainings.saved', {});
  expect(training).toMatchObject({ name: 'tuned', plannedSteps: 400 });
  expect(training.steps).toBeGreaterThan(10);

  // A gold is corrected meanwhile. The unbroken training is made first, on the data as it was.
  const whole = await core.run('train', { ...input, name: 'whole' });
  const [{ id: questionId }] = (await core.call('questions.list', { selection: { datasetId: input.datasetId } })).rows;
  await core.call('annotations.correct', { questionId, edit: { action: 'replace', span: { start: 0, end: 3 } } });

  const steps = [];
  core.queue.resumeInterrupted();
  const { result } = await core.queue.wait(
    id,
    ({ progress }) => progress?.unit === 'steps' && steps.push(progress.done),
  );
  expect(steps[0]).toBeGreaterThanOrEqual(training.steps);
  expect(weightsOf(result).equals(weightsOf(whole))).toBe(true);
  const curves = ({ id }) => core.call('models.get', { id }).then(({ losses, evaluations }) => [losses, evaluations]);
  expect(await curves(result)).toEqual(await curves(whole));
  expect(result.notes).toEqual([
    '"train" was edited after this training began. It used the set as it was at the start.',
  ]);
  await expect.poll(() => stateOf(core)).toEqual([]);
});

test('keeping a running training gives its best checkpoint, with its curves and lineage, and it can be made again', async () => {
  const { core, id, input } = await underWay(ENDLESS);
  const kept = await core.call('trainings.keep', { jobId: id });
  const { losses, evaluations } = await core.call('models.get', { id: kept.id });
  expect(losses).toHaveLength(kept.steps);
  expect(kept.best.f1).toBe(Math.max(...evaluations.slice(1).map(({ f1 }) => f1)));
  expect(kept).toMatchObject({ name: 'tuned', plannedSteps: 1_000_000, origin: { stoppedAt: kept.steps } });
  expect(kept.notes[0]).toMatch(/^Stopped at step .* keeping the best checkpoint so far/);
  expect(core.queue.get(id).state).toBe('done');
  expect(stateOf(core)).toEqual([]);

  await core.run('predict', { name: 'on-val', models: ['tuned'], datasetId: input.validationId });
  await core.run('predict', { name: 'on-train', models: ['tuned'], datasetId: input.datasetId });
  const [onVal, onTrain] = await core.call('runs.list', {});
  expect(onVal.f1).toBeCloseTo(kept.best.f1, 6);
  expect(onVal.checkpointsTried).toBe(evaluations.length - 1);
  expect(onTrain.trainedOn).toBe(30);

  expect((await core.run('rerun', { runId: onVal.id, name: 'again' })).differ).toBe(0);
  const again = (await core.call('models.list', {})).at(-1);
  expect(again.steps).toBe(kept.steps);
  expect(weightsOf(again).equals(weightsOf(kept))).toBe(true);
});

test('without a validation set, keeping gives the latest weights', async () => {
  const settings = { ...ENDLESS, decay: 'none', freeze: 1 };
  const { core, id, input } = await underWay(settings, { validationId: undefined });
  const kept = await core.call('trainings.keep', { jobId: id });
  const asLong = await core.run('train', { ...input, name: 'short', settings: { ...settings, maxSteps: kept.steps } });
  expect(kept).toMatchObject({ best: null, bestStep: kept.steps });
  expect(readdirSync(kept.checkpoint)).toEqual(readdirSync(asLong.checkpoint));
  expect(weightsOf(kept).equals(weightsOf(asLong))).toBe(true);
});

test('cancelling and clearing discard nothing, and what stays is listed until it is discarded', async () => {
  const { core, id } = await underWay(ENDLESS);
  await stop(core, 'jobs.cancel', id);
  await core.call('jobs.clear', {});
  expect(await core.call('jobs.list', {})).toMatchObject([{ id, state: 'cancelled' }]);
  const [saved] = await core.call('trainings.saved', {});
  expect(saved.training.best.step).toBeGreaterThanOrEqual(10);
  expect(saved.bytes).toBeGreaterThan(100_000);

  await core.call('trainings.discard', { jobId: id });
  expect(stateOf(core)).toEqual([]);
  expect(await core.call('models.list', {})).toEqual([]);
  await expect(core.call('trainings.keep', { jobId: id })).rejects.toThrow(/has saved no step/);
});

test('other starting weights are refused, and the best checkpoint can still be kept', async () => {
  const { core, id, input } = await underWay(ENDLESS);
  await stop(core, 'jobs.pause', id);
  const [{ training }] = await core.call('trainings.saved', {});
  await writeTinyModel(input.from, { seed: 2, config: { n_layers: 2 } });
  const { state, failure } = await stop(core, 'jobs.resume', id);
  expect(state).toBe('failed');
  expect(failure.message).toMatch(/files of .*tiny have changed since this training began/);
  expect(await core.call('trainings.keep', { jobId: id })).toMatchObject({ name: 'tuned', best: training.best });
});

test('a crash before the first saved state still leaves the best checkpoint', async () => {
  const { core: live, id } = await underWay(ENDLESS);
  await stop(live, 'jobs.pause', id);
  await live.close();
  const copy = tempFolder();
  cpSync(live.workspace.folder, copy, { recursive: true, filter: (path) => !/[\\/]state-\d+$/.test(path) });
  const core = openCore(copy);
  const kept = await core.call('trainings.keep', { jobId: id });
  expect(kept.steps).toBe(kept.best.step);
});

test('a training that fails before its first step leaves nothing', async () => {
  const { core, ...input } = await trainingWorkspace();
  await expect(core.run('train', { ...input, name: 'no', settings: { freeze: 3 } })).rejects.toThrow(/Cannot freeze/);
  expect(stateOf(core)).toEqual([]);
});

test('a paused rerun goes on with its training', async () => {
  const { core, ...input } = await trainingWorkspace();
  const model = await core.run('train', { ...input, name: 'tuned', settings: { ...SETTINGS, maxSteps: 400 } });
  const run = await core.run('predict', { name: 'first', models: [model.id], datasetId: input.validationId });
  const { id } = await core.call('jobs.start', { kind: 'rerun', input: { runId: run.id, name: 'again' } });
  await reachStep(core, id, 1);
  await stop(core, 'jobs.pause', id);
  expect(await core.call('trainings.saved', {})).toMatchObject([{ jobId: id, training: { name: 'again' } }]);
  expect((await stop(core, 'jobs.resume', id)).result.differ).toBe(0);
  const models = await core.call('models.list', {});
  expect(models.map(({ name }) => name)).toEqual(['tuned', 'again']);
  expect(weightsOf(models[1]).equals(weightsOf(model))).toBe(true);
});

test('a paused demo goes on, and makes nothing twice', async () => {
  const { core, from } = await trainingWorkspace();
  const { id } = await core.call('jobs.start', { kind: 'sample.tune', input: { from } });
  await reachStep(core, id, 1);
  await stop(core, 'jobs.pause', id);
  expect(await core.call('trainings.saved', {})).toMatchObject([{ jobId: id, training: { name: 'demo' } }]);
  expect((await stop(core, 'jobs.resume', id)).state).toBe('done');
  const runs = (await core.call('runs.list', {})).map(({ name }) => name);
  expect(runs.filter((name) => name.startsWith('demo'))).toEqual(['demo-before', 'demo-after']);
  expect(await core.call('models.list', {})).toMatchObject([{ name: 'demo' }]);
});
