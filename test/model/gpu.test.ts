/** What can be known of the GPU path without a GPU. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { distilbert } from '../../src-main/model/architectures/distilbert.ts';
import { freshTensors } from '../../src-main/model/files/checkpoint.ts';
import { parseConfig } from '../../src-main/model/files/config.ts';
import { assembleNetwork } from '../../src-main/model/tensorflow/assemble.ts';
import { whyGpuIsUnused } from '../../src-main/model/tensorflow/hardware.ts';
import { tensorFlowFolder } from '../../src-main/model/tensorflow/installation.ts';
import { multiply } from '../../src-main/model/tensorflow/kernels/math.ts';
import { compareDevices } from '../../src-main/model/tensorflow/self-test.ts';
import { download, intercept, run, Type, upload } from '../../src-main/model/tensorflow/tensor.ts';
import { randomBatch, scratchFolder, TRAINING } from './helpers.ts';

vi.mock('../../src-main/model/tensorflow/tensor.ts', async (original) => {
  const module = await original();
  return { ...module, download: vi.fn(module.download) };
});

afterEach(() => intercept(undefined));

function gpuStyleNetwork(productType, activation = 'gelu') {
  const sizes = { vocab_size: 100, n_layers: 1, n_heads: 2, dim: 8, hidden_dim: 16 };
  const config = parseConfig({ model_type: 'distilbert', activation, ...sizes }, 'test');
  return assembleNetwork(
    distilbert,
    { config, tensors: freshTensors(config, 1) },
    { productType, fused: false },
    { seed: 1 },
  );
}

describe("TensorFlow's kernel registry", () => {
  const program = join(scratchFolder(), 'kernel-registry');
  beforeAll(() => {
    execFileSync('g++', [
      '-std=c++17',
      '-fPIC',
      '-pie',
      join(import.meta.dirname, 'kernel-registry.cc'),
      '-o',
      program,
    ]);
  });

  /** Asked for a kernel that does not exist, TensorFlow names the types that it has inferred. */
  function typesOf(operation, proceed) {
    try {
      proceed({ ...operation, attributes: { ...operation.attributes, _kernel: 'none' } });
    } catch ({ message }) {
      const inferred = [...message.matchAll(/(\w+)=(DT_\w+)/g)].map((match) => match.slice(1));
      const given = ['T', 'dtype'].filter((name) => operation.attributes[name] === Type.float32);
      return Object.fromEntries([...inferred, ...given.map((name) => [name, 'DT_FLOAT'])]);
    }
    throw new Error(`${operation.name} ran with a kernel that does not exist`);
  }

  const servesGpu = (kernel, types) =>
    /device='(GPU|DEFAULT)'/.test(kernel) &&
    !kernel.includes('label=') &&
    [...kernel.matchAll(/(\w+) in \[(.*?)\]/g)].every(([, name, list]) => list.split(', ').includes(types[name]));

  async function checkOperations(work) {
    const used = new Map();
    intercept((operation, proceed) => {
      const types = typesOf(operation, proceed);
      used.set(`${operation.name} ${Object.values(types)}`, { name: operation.name, types });
      return proceed(operation);
    });
    await work();
    const names = [...used.values()].map(({ name }) => name);
    const env = { LD_LIBRARY_PATH: tensorFlowFolder, LD_PRELOAD: 'libtensorflow_cc.so.2' };
    const registry = execFileSync(program, names, { env, encoding: 'utf8', stdio: 'pipe' }).split('\0');
    const lacking = [...used].filter(([, { types }], i) => !registry[i].split('\n').some((k) => servesGpu(k, types)));
    return { count: used.size, lacking: lacking.map(([title]) => title) };
  }

  test('has a GPU kernel for every operation of training and prediction, at both precisions', async () => {
    const { count, lacking } = await checkOperations(async () => {
      for (const type of [Type.float32, Type.bfloat16]) {
        for (const activation of ['gelu', 'relu']) {
          const network = await gpuStyleNetwork(type, activation);
          const batch = randomBatch([9, 12]);
          network.trainer(TRAINING).step(batch, 1e-3);
          network.logits(batch.map(({ ids }) => ids));
        }
      }
    });
    expect(count).toBeGreaterThan(50);
    expect(lacking).toEqual([]);
  });

  test('has none for an operation on strings, so the check can fail', async () => {
    const { lacking } = await checkOperations(() => run('AsString', [upload(Float32Array.of(1))]));
    expect(lacking).toEqual(['AsString DT_FLOAT']);
  });
});

test('a step reads back nothing but the loss', async () => {
  const trainer = (await gpuStyleNetwork(Type.float32)).trainer(TRAINING);
  download.mockClear();
  trainer.step(randomBatch([500, 500, 500, 500]), 1e-3);
  expect(download.mock.calls.map(([tensor]) => tensor.shape)).toEqual([[]]);
});

test('the self-test fails when a kernel is wrong or throws', async () => {
  intercept((operation, proceed) =>
    proceed(operation).map((x) => (operation.name === 'Softmax' ? multiply(x, 1.1) : x)),
  );
  expect(await compareDevices(distilbert)).toMatchObject({
    passed: false,
    detail: expect.stringMatching(/^Logits differ/),
  });
  intercept((operation, proceed) => {
    if (operation.name === 'Softmax') throw new Error('no kernel image is available');
    return proceed(operation);
  });
  expect(await compareDevices(distilbert)).toMatchObject({ passed: false, detail: 'no kernel image is available' });
});

describe('why a GPU is not used', () => {
  const ready = { makers: ['nvidia'], driver: { cards: [{ name: 'RTX', version: '570.86' }] }, cudaInstalled: true };

  test.each([
    [{ driver: undefined }, /driver is not installed/, /525 or later/],
    [{ driver: undefined, makers: ['amd'] }, /AMD/, /CPU/],
    [{ driver: { error: 'Driver/library version mismatch' } }, /version mismatch/, /Restart/],
    [{ visibleDevices: '' }, /hides the RTX/, /Unset/],
    [{ visibleDevices: '-1' }, /hides the RTX/, /Unset/],
    [{ visibleDevices: '1,0' }, /hides the RTX/, /Unset/],
    [{ driver: { cards: [{ name: 'RTX', version: '470.256.02' }] } }, /too old/, /525 or later/],
    [{ cudaInstalled: false, visibleDevices: '0' }, /CUDA libraries, which are not installed/, /npm run setup:gpu/],
    [{}, /does not accept the RTX/, /TF_CPP_MIN_LOG_LEVEL=0/],
  ])('%j', (facts, reason, remedy) => {
    expect(whyGpuIsUnused({ ...ready, ...facts })).toEqual({
      reason: expect.stringMatching(reason),
      remedy: expect.stringMatching(remedy),
    });
  });

  test('nothing is said on a machine without one', () => {
    expect(whyGpuIsUnused({ makers: [], cudaInstalled: false })).toBeUndefined();
  });
});
