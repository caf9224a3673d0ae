/** `npm run bench:model`: Spanwise and its peers take turns on the same windows, model and threads. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { describeRuntime } from '../../src-main/model/index.ts';
import { cpuHasBfloat16 } from '../../src-main/model/tensorflow/hardware.ts';
import { dataFolder, peerPython, realModel, scratchFolder } from './model/common.ts';
import { benchmarkWork } from './model/work.ts';

const options = new Command('bench:model')
  .option('--data <folder>', 'the RobustQA folder, with train and val', join(dataFolder, 'robustqa'))
  .option('--python <path>', 'a Python that has test/bench/model/requirements.txt; else one is made and thrown away')
  .option('--only <parts...>', 'some of: train, predict, memory', ['train', 'predict', 'memory'])
  .option('--rounds <count>', 'turns for each contender', Number, 3)
  .option('--steps <count>', 'training steps in a turn', Number, 3)
  .option('--every <count>', 'predict only every nth validation question', Number, 1)
  .parse()
  .opts();

const scratch = scratchFolder();
const workFile = join(scratch, 'work.json');
const { folder: model, tokenizer } = await realModel();
const rounds = await benchmarkWork(tokenizer, options.data, options);
const { device, deviceName, threads, precision, tensorFlowVersion } = await describeRuntime();
const machine = {
  threads,
  torchDevice: device === 'gpu' ? 'cuda' : 'cpu',
  bfloat16: device === 'gpu' || cpuHasBfloat16(),
};
let python;

function takeTurn([kind, task, variant], work) {
  writeFileSync(workFile, JSON.stringify({ ...work, ...machine, model }));
  const [program, script] =
    kind === 'peer'
      ? [(python ??= peerPython(options.python, scratch)), 'peers.py']
      : [process.execPath, 'spanwise.ts'];
  const args = [join(import.meta.dirname, 'model', script), workFile, task, variant];
  return JSON.parse(execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' }).trim().split('\n').at(-1));
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const percent = (share) => `${Math.round(share * 100)}%`;
const spread = (values) =>
  `${median(values).toFixed(2)} (${Math.min(...values).toFixed(2)} to ${Math.max(...values).toFixed(2)})`;

function printProfile(turns) {
  const total = sum(turns.map(({ seconds }) => seconds));
  const shares = Object.keys(turns[0].operations)
    .map((name) => [name, sum(turns.map(({ operations }) => operations[name])) / total])
    .filter(([, share]) => share >= 0.01)
    .sort((a, b) => b[1] - a[1]);
  console.log(`Spanwise's time: ${shares.map(([name, share]) => `${name} ${percent(share)}`).join(', ')}`);
}

/** The first contender is the one that the others are compared with, round by round. */
function contest(part, contenders) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (const [round, work] of rounds.entries()) {
    // Every other round runs backwards, so that a machine that speeds up or slows down favours nobody.
    for (const name of round % 2 ? Object.keys(contenders).reverse() : Object.keys(contenders)) {
      results[name].push(takeTurn(contenders[name], work));
      console.error(`${part}, round ${round + 1}, ${name}: ${results[name][round].seconds.toFixed(1)} s`);
    }
  }
  const [ours] = Object.values(results);
  const rows = Object.entries(results).map(([name, turns]) => {
    const seconds = sum(turns.map((turn) => turn.seconds));
    const rate = Math.max(...turns.map((turn) => turn.productRate));
    const share = sum(turns.map((turn) => turn.flops)) / seconds / rate;
    const row = {
      'questions/s': Number((sum(rounds.map((work) => work[part].questions)) / seconds).toFixed(2)),
      'peak MiB': Math.round(Math.max(...turns.map((turn) => turn.peakMiB))),
      "time over Spanwise's": spread(turns.map((turn, round) => turn.seconds / ours[round].seconds)),
      ...(share ? { 'of product rate': `${percent(share)} of ${Math.round(rate / 1e9)} GFLOP/s` } : {}),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));
  printProfile(ours);
  return results;
}

const shared = (task) => ({
  Spanwise: ['ours', task, 'auto'],
  '(b) transformers, tuned': ['peer', task, 'tuned'],
  ...(precision === 'float32' ? {} : { 'Spanwise, float32': ['ours', task, 'float32'] }),
  '(a) transformers, usual': ['peer', task, 'usual'],
});

console.log(`${deviceName}, ${threads} threads, TensorFlow ${tensorFlowVersion}, ${precision} by default`);
if (options.only.includes('train')) {
  console.log(`\nFine-tuning: ${options.steps} steps of 16 windows a turn`);
  const { Spanwise, ...others } = shared('train');
  contest('train', { Spanwise, 'Spanwise, 4 layers frozen': ['ours', 'frozen', 'auto'], ...others });
}
if (options.only.includes('predict')) {
  console.log(`\nPrediction: ${sum(rounds.map((work) => work.predict.questions))} questions in all`);
  takeTurn(['peer', 'export', 'onnx'], rounds[0]);
  const results = contest('predict', { ...shared('predict'), '(c) ONNX Runtime': ['peer', 'predict', 'onnx'] });
  const [ours, theirs] = ['Spanwise', '(c) ONNX Runtime'].map((name) =>
    results[name].map((turn) => turn.answerSeconds),
  );
  const ratios = spread(ours.map((seconds, round) => seconds / theirs[round]));
  console.log(`One warm answer: ${Math.round(median(ours) * 1000)} ms, ${ratios} of (c)'s time`);
}
if (options.only.includes('memory')) {
  const { residentMiB } = takeTurn(['ours', 'endure', 'auto'], rounds[0]);
  console.log(`\nResident MiB after every 50 of 300 short steps: ${residentMiB.join(', ')}`);
}
