/** Spanwise's turn, in a process of its own: `spanwise.ts WORK.json TASK PRECISION`. Prints one JSON line. */
import { readFileSync } from 'node:fs';
import { seededRandom } from '../../../src-main/domain/random.ts';
import { readConfig } from '../../../src-main/model/files/config.ts';
import { loadNetwork } from '../../../src-main/model/index.ts';
import { cast, product } from '../../../src-main/model/tensorflow/kernels/math.ts';
import { download, intercept, run, scope, Type, upload } from '../../../src-main/model/tensorflow/tensor.ts';

const [file, task, precision] = process.argv.slice(2);
const work = JSON.parse(readFileSync(file, 'utf8'), (key, value) => (key === 'ids' ? Int32Array.from(value) : value));
const network = await loadNetwork(work.model, { precision, seed: 1 });
const config = await readConfig(work.model);

function time(action) {
  const began = performance.now();
  action();
  return (performance.now() - began) / 1000;
}

/** Seconds in all, and by operation. A GPU works ahead of these clocks, so the split holds for a CPU only. */
function profile(action) {
  const operations = {};
  intercept((operation, proceed) => {
    let outputs;
    operations[operation.name] = (operations[operation.name] ?? 0) + time(() => (outputs = proceed(operation)));
    return outputs;
  });
  return { seconds: time(action), operations };
}

/** Floating-point operations in the forward pass's matrix products. */
function forwardFlops(windows) {
  const { n_layers: layers, dim, hidden_dim: hidden } = config;
  return windows.reduce((sum, { length }) => sum + layers * length * dim * (8 * dim + 4 * hidden + 4 * length), 0);
}

/** The best of ten large products, in operations per second. */
function productRate() {
  const size = 2048;
  const x = cast(upload(new Float32Array(size * size).map(seededRandom(1)), [size, size]), Type[network.precision]);
  const wait = (y) =>
    download(cast(run('GatherV2', [y, ...[0, 0].map((i) => upload(Int32Array.of(i), []))]), Type.float32));
  const times = Array.from({ length: 10 }, () => time(() => scope(() => wait(product(x, x)))));
  return (2 * size ** 3) / Math.min(...times);
}

const trainer = (freeze) => network.trainer({ freeze, weightDecay: 0, clipNorm: 0, seed: 1, dropout: true });

function train(freeze) {
  const { mixed } = work.train;
  const { step } = trainer(freeze);
  step(mixed[0].slice(-2), 3e-5);
  const result = profile(() => mixed.forEach((batch) => step(batch, 3e-5)));
  return freeze > 0 ? result : { ...result, flops: 3 * forwardFlops(mixed.flat().map(({ ids }) => ids)) };
}

function predict() {
  const windows = work.predict.windows.map((ids) => Int32Array.from(ids));
  const answers = Array.from({ length: 21 }, () => time(() => network.logits([Int32Array.from(work.answer)])));
  const answerSeconds = answers.sort((a, b) => a - b)[10];
  return { ...profile(() => network.logits(windows)), flops: forwardFlops(windows), answerSeconds };
}

/** Resident memory along 300 steps. The windows are cut short to save time, each time to another length. */
function endure() {
  const { step } = trainer(0);
  const random = seededRandom(1);
  const windows = work.train.mixed.flat();
  const residentMiB = [];
  for (let done = 1; done <= 300; done++) {
    const pick = () => windows[Math.floor(random() * windows.length)].ids.subarray(0, 16 + random() * 200);
    step(
      [pick(), pick()].map((ids) => ({ ids, start: 0, end: 0 })),
      3e-5,
    );
    if (done % 50 === 0) residentMiB.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
  }
  return { residentMiB };
}

const result = { train: () => train(0), frozen: () => train(4), predict, endure }[task]();
const peakMiB = process.resourceUsage().maxRSS / 1024;
intercept(undefined);
console.log(JSON.stringify({ ...result, peakMiB, productRate: result.flops && productRate() }));
