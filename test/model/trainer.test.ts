import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { openCheckpoint, writeCheckpoint } from '../../src-main/model/files/checkpoint.ts';
import { loadNetwork } from '../../src-main/model/index.ts';
import { binding } from '../../src-main/model/tensorflow/binding.ts';
import { dropout } from '../../src-main/model/tensorflow/kernels/dropout.ts';
import { Pass, untracked } from '../../src-main/model/tensorflow/kernels/pass.ts';
import { download, intercept, upload } from '../../src-main/model/tensorflow/tensor.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { largestGap, randomBatch, readAll, savedState, scratchFolder, TRAINING } from './helpers.ts';

const scratch = scratchFolder();
const tiny = await writeTinyModel(join(scratch, 'tiny'));
const load = (precision = 'float32', folder = tiny) => loadNetwork(folder, { precision, seed: 1 });
const batches = [1, 2, 3, 4].map((seed) => randomBatch([41, 64, 13, 50], seed));

afterEach(() => intercept(undefined));

test.each(['float32', 'bfloat16'])('a resumed %s training is the same to the bit', async (precision) => {
  const whole = (await load(precision)).trainer(TRAINING);
  for (const batch of batches.slice(0, 2)) whole.step(batch, 1e-3);
  await whole.saveState(scratch);
  const resumed = (await load(precision)).trainer(TRAINING);
  await resumed.restoreState(scratch);
  for (const batch of batches.slice(2)) expect(resumed.step(batch, 1e-3)).toBe(whole.step(batch, 1e-3));
  expect(await savedState(resumed, scratch)).toEqual(await savedState(whole, scratch));
});

test('the state of a training with other frozen layers is refused', async () => {
  await (await load()).trainer(TRAINING).saveState(scratch);
  const other = (await load()).trainer({ ...TRAINING, freeze: 2 });
  await expect(other.restoreState(scratch)).rejects.toThrow(/other settings/);
});

test('freezing every layer trains the head alone', async () => {
  const network = await load();
  const trainer = network.trainer({ ...TRAINING, freeze: 6 });
  const before = await savedState(trainer, scratch);
  trainer.step(batches[0], 1e-3);
  const after = await savedState(trainer, scratch);
  const changed = [...before.keys()].filter((name) => largestGap(before.get(name), after.get(name)) > 0);
  expect(changed).toContain('qa_outputs.weight');
  expect(changed.filter((name) => !name.startsWith('qa_outputs'))).toEqual([]);
  expect(() => network.trainer({ ...TRAINING, freeze: 7 })).toThrow(/the model has 6/);
});

test.each([0, 4])('no tensor outlives its use, with %i layers frozen', async (freeze) => {
  async function live() {
    const network = await load('bfloat16');
    const trainer = network.trainer({ ...TRAINING, freeze });
    trainer.step(randomBatch([500, 500, 500, 500]), 1e-3);
    network.logits(batches[0].map(({ ids }) => ids));
    await savedState(trainer, scratch);
    trainer.dispose();
    network.dispose();
    return binding().getNumOfTensors();
  }
  // The first round makes the shared constants.
  expect(await live()).toBe(await live());
});

test('windows of any length meet few shapes, since oneDNN keeps a kernel for each', async () => {
  const trainer = (await load()).trainer(TRAINING);
  const shapes = new Set();
  intercept((operation, proceed) => {
    if (/MatMul|_Mkl/.test(operation.name)) shapes.add(JSON.stringify(operation.inputs.map(({ shape }) => shape)));
    return proceed(operation);
  });
  trainer.step(randomBatch([33, 70]), 1e-3);
  const { size } = shapes;
  trainer.step(randomBatch([95, 64]), 1e-3);
  expect(shapes.size).toBe(size);
});

describe('dropout', () => {
  test('drops its share and scales the rest', () => {
    const pass = new Pass({}, [320, 704], { dropoutSeeds: ['a', 'b'] });
    const ones = untracked(upload(new Float32Array(1024 * 101).fill(1), [1024, 101]));
    const values = download(dropout(pass, ones, { name: 'site', rate: 0.1 }).value);
    expect(new Set(values)).toEqual(new Set([0, Math.fround(1 / 0.9)]));
    expect(values.filter((value) => value === 0).length / values.length).toBeCloseTo(0.1, 2);
  });

  test('differs by seed, step and window', async () => {
    const network = await load();
    const [window] = batches[0];
    const trainer = network.trainer(TRAINING);
    const losses = [
      trainer.step([window], 0),
      trainer.step([window], 0),
      network.trainer(TRAINING).step([window, window], 0),
      network.trainer({ ...TRAINING, seed: 2 }).step([window], 0),
      network.trainer({ ...TRAINING, dropout: false }).step([window], 0),
    ];
    expect(new Set(losses.map((loss) => loss.toFixed(4))).size).toBe(losses.length);
  });

  // PyTorch draws other masks, so this stands in for the parity test.
  test.each(['gelu', 'relu'])("leaves the gradient equal to the loss's slope, with %s", async (activation) => {
    const config = { activation, n_layers: 2, dropout: 0.3, attention_dropout: 0.3, initializer_range: 0.3 };
    const folder = await writeTinyModel(join(scratch, activation), { config });
    const checkpoint = await openCheckpoint(folder);
    const start = await readAll(checkpoint.tensors);
    const trainer = (await load('float32', folder)).trainer({ ...TRAINING, clipNorm: 0 });
    trainer.step(batches[0], 0);
    const state = await savedState(trainer, scratch);

    for (const part of ['position_embeddings', 'q_lin', 'k_lin', 'v_lin', 'lin1']) {
      const name = [...start.keys()].find((key) => key.endsWith(`${part}.weight`));
      const gradient = state.get(`${name}.exp_avg`).map((mean) => mean * 10);
      const norm = Math.hypot(...gradient);
      const lossAt = async (distance) => {
        const read = () => start.get(name).map((value, i) => value + (distance * gradient[i]) / norm);
        const tensors = new Map([...checkpoint.tensors, [name, { ...checkpoint.tensors.get(name), read }]]);
        await writeCheckpoint(scratch, { ...checkpoint, tensors });
        return (await load('float32', scratch)).trainer(TRAINING).step(batches[0], 0);
      };
      expect(((await lossAt(0.005)) - (await lossAt(-0.005))) / 0.01 / norm, name).toBeCloseTo(1, 1.5);
    }
  });
});

describe('when memory runs out', () => {
  /** Fails as TensorFlow does, at this operation on more than `tokens` rows. Gives the row counts seen. */
  function limitMemory(name, tokens) {
    const seen = new Set();
    intercept((operation, proceed) => {
      const [rows, width] = operation.inputs[0]?.shape ?? [];
      if (operation.name !== name || width !== 16) return proceed(operation);
      seen.add(rows);
      if (rows > tokens) throw new Error('Invalid TF_Status: 8\nMessage: OOM when allocating tensor');
      return proceed(operation);
    });
    return seen;
  }

  test('the micro-batch is halved, and the step is the same, dropout included', async () => {
    const whole = (await load()).trainer(TRAINING);
    const split = (await load()).trainer(TRAINING);
    const loss = whole.step(batches[0], 1e-3);
    const tensors = binding().getNumOfTensors();
    // Sum is first used in the backward pass, when some gradients have been added already.
    const seen = limitMemory('Sum', 100);
    expect(split.step(batches[0], 1e-3)).toBeCloseTo(loss, 5);
    expect([...seen]).toEqual([224, 64, 96]);
    expect(binding().getNumOfTensors()).toBe(tensors);

    const expected = await savedState(whole, scratch);
    const actual = await savedState(split, scratch);
    for (const name of [...expected.keys()].filter((key) => key.endsWith('exp_avg'))) {
      expect(largestGap(actual.get(name), expected.get(name)), name).toBeLessThan(1e-6);
    }
  });

  test('predictions go on, until one window is too much', async () => {
    const network = await load();
    const windows = batches[0].map(({ ids }) => ids);
    limitMemory('AddN', 70);
    expect(network.logits(windows).map(({ start }) => start.length)).toEqual([41, 64, 13, 50]);
    limitMemory('AddN', 60);
    expect(() => network.logits(windows)).toThrow(/ran out of memory\. Close other programs/);
  });
});
