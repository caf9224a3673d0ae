// How long backing up and removing a large dataset and its run hold the database, and the core.
// npm run bench:upkeep -- [QUESTIONS]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { Core } from '../../src-main/core/index.ts';
import { watchTransactions } from '../../src-main/store/database.ts';
import { writeAnalysisData } from './analysis-data.ts';

const questions = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), 'spanwise-bench-'));
const core = new Core(join(folder, 'workspace'));
const results = {};

async function measure(name, work) {
  const pauses = monitorEventLoopDelay({ resolution: 1 });
  let longest = 0;
  const stop = watchTransactions((milliseconds) => (longest = Math.max(longest, milliseconds)));
  pauses.enable();
  await setTimeout(5);
  const began = performance.now();
  await work();
  const seconds = Number(((performance.now() - began) / 1000).toFixed(2));
  await setTimeout(5);
  pauses.disable();
  stop();
  const pause = Math.round(pauses.max / 1e6);
  results[name] = { seconds, 'longest transaction, ms': Math.round(longest), 'longest pause, ms': pause };
}

async function remove(kind, id) {
  await core.call('items.dependents', { kind, id });
  await core.call('items.delete', { kind, id });
  await core.call('trash.empty', {});
}

try {
  const { datasets, predictions } = writeAnalysisData(folder, questions, 2);
  const files = datasets.map((path) => ({ path }));
  const { id: datasetId } = await core.run('datasets.import', { name: 'large', files });
  const runIds = [];
  for (const [n, path] of predictions.entries())
    runIds.push((await core.run('predictions.import', { name: `run-${n}`, datasetId, file: { path } })).id);
  await core.call('annotations.tagSlice', { selection: { runIds }, tag: 'paraphrase' });
  await core.call('annotations.tagSlice', { selection: { runIds }, runId: runIds[0], tag: 'article' });

  await measure('back up', () => core.run('backup', { folder: join(folder, 'backup') }));
  await measure('remove a tagged run', () => remove('run', runIds[0]));
  await measure('remove the tagged dataset', () => remove('dataset', datasetId));

  const { id } = core.queue.add('datasets.import', { name: 'again', files });
  const stored = core.workspace.db.prepare('SELECT count(*) FROM question_facts').pluck();
  while (stored.get() < questions / 2) await setTimeout(50);
  await measure('cancel an import near its end', async () => {
    await core.call('jobs.cancel', { id });
    await core.call('jobs.wait', { id });
  });
  await measure('clear it away', () => core.tidy());
  console.table(results);
} finally {
  await core.close();
  rmSync(folder, { recursive: true });
}
