import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { openCheckpoint } from '../../src-main/model/files/checkpoint.ts';
import { describeRuntime, loadNetwork, selfTest } from '../../src-main/model/index.ts';
import { addonFile, TENSORFLOW_VERSION, tensorFlowFolder } from '../../src-main/model/tensorflow/installation.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { largestGap, randomBatch, readAll, scratchFolder, TRAINING } from './helpers.ts';

const scratch = scratchFolder();
const tiny = await writeTinyModel(join(scratch, 'tiny'));
const load = (folder, options = {}) => loadNetwork(folder, { precision: 'float32', seed: 1, ...options });
const windows = randomBatch([30, 7]).map(({ ids }) => ids);

async function weightsOf(network) {
  await network.save(scratch);
  return readAll((await openCheckpoint(scratch)).tensors);
}

test("a window's logits do not depend on the windows around it", async () => {
  const network = await load(tiny);
  const many = randomBatch([512, 1, 384, 384, 45, 384, 200]).map(({ ids }) => ids);
  for (const [index, together] of network.logits(many).entries()) {
    const [alone] = network.logits([many[index]]);
    expect(together.start).toHaveLength(many[index].length);
    expect(largestGap([...together.start, ...together.end], [...alone.start, ...alone.end])).toBeLessThan(1e-5);
  }
  expect(network.logits([])).toEqual([]);
});

test.each(['float32', 'bfloat16'])('a trained and saved %s network answers the same when loaded', async (precision) => {
  const network = await load(tiny, { precision });
  const before = network.logits(windows);
  network.trainer(TRAINING).step(randomBatch([20, 30]), 1e-2);
  await network.save(scratch);
  expect(network.logits(windows)).not.toEqual(before);
  expect((await load(scratch, { precision })).logits(windows)).toEqual(network.logits(windows));
});

test('a missing head is made from the seed', async () => {
  const headless = await writeTinyModel(join(scratch, 'headless'), { head: false });
  const [a, b, c] = await Promise.all([5, 5, 6].map((seed) => load(headless, { seed })));
  expect([a.hadHead, (await load(tiny)).hadHead]).toEqual([false, true]);
  expect(a.logits(windows)).toEqual(b.logits(windows));
  expect(a.logits(windows)).not.toEqual(c.logits(windows));
});

test('re-initialising changes the top layers and the head, and nothing else', async () => {
  const before = await weightsOf(await load(tiny));
  const after = await weightsOf(await load(tiny, { seed: 2, reinitLayers: 2 }));
  const changed = [...before.keys()].filter((name) => largestGap(before.get(name), after.get(name)) > 0);
  expect(new Set(changed.map((name) => /layer\.\d|qa_outputs|embeddings/.exec(name)[0]))).toEqual(
    new Set(['layer.4', 'layer.5', 'qa_outputs']),
  );
  await expect(load(tiny, { reinitLayers: 7 })).rejects.toThrow(/the model has 6/);
});

test('windows that the model cannot take are refused', async () => {
  const network = await load(tiny);
  expect(() => network.logits([new Int32Array(513)])).toThrow(/513 tokens/);
  expect(() => network.logits([Int32Array.of(2, 30000)])).toThrow(/tokeniser does not fit/);
});

test('the runtime is the pinned TensorFlow, on the device that networks use, and passes its self-test', async () => {
  const { device, precision } = await load(tiny, { precision: 'auto' });
  expect(await describeRuntime()).toMatchObject({ tensorFlowVersion: TENSORFLOW_VERSION, device, precision });
  expect(await selfTest()).toMatchObject({ passed: true, device });
});

/** Everything that a fresh process prints while it describes the runtime. */
function describeInNewProcess(env) {
  const index = JSON.stringify(new URL('../../src-main/model/index.ts', import.meta.url));
  const script = `(await import(${index})).describeRuntime().catch((e) => console.log(e.kind, e.message))`;
  const options = { env: { ...process.env, ...env }, encoding: 'utf8' };
  return execFileSync('sh', ['-c', '"$0" -e "$1" 2>&1', process.execPath, script], options);
}

test('TensorFlow loads without a word', () => {
  expect(describeInNewProcess({})).toBe('');
});

test('a missing or broken TensorFlow is explained', () => {
  const env = { SPANWISE_RUNTIME: scratch };
  expect(describeInNewProcess(env)).toMatch(/^system TensorFlow is not installed .*npm run setup/);
  const folder = join(scratch, basename(tensorFlowFolder));
  mkdirSync(folder);
  writeFileSync(join(folder, basename(addonFile)), 'x');
  expect(describeInNewProcess(env)).toMatch(/^system TensorFlow could not be loaded: .*too short/);
});
