// Does one kind of work over and over, and prints a line for each piece that the core acknowledges.
import { writeSync } from 'node:fs';
import { enableCompileCache } from 'node:module';

enableCompileCache();
const { Core } = await import('../../src-main/core/index.ts');

const [workspace, activity, prefix, file, from] = process.argv.slice(2);
const core = new Core(workspace);
const datasetId = core.idOf('dataset', 'seed');

const work = {
  import: (name) => core.run('datasets.import', { name, files: [{ path: file }] }),
  augment: (name) => core.run('augment', { name, datasetId, recipe: { techniques: ['swap'], rate: 0.3 } }),
  checkpoint: (name) => core.run('train', { name, from, datasetId, settings: { maxSteps: 1, batchSize: 1 } }),
  annotate: (name, n) => core.call('annotations.tag', { questionId: 1 + (n % 20), tag: name, on: true }),
}[activity];

for (let n = 0; ; n++) {
  await work(`${prefix}-${n}`, n);
  writeSync(1, `${prefix}-${n}\n`);
}
