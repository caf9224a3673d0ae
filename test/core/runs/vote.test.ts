import { expect, test } from 'vitest';
import { createRun } from '../../../src-main/core/runs/create.ts';
import { readPredictions } from '../../../src-main/store/answers.ts';
import { addDataset, digitPassages, quietJob } from '../../support/training.ts';
import { openCore } from '../../support/workspace.ts';

const core = openCore();

async function addRun(datasetId, name, answers) {
  const predictions = answers.flatMap((text, n) =>
    text === null ? [] : { key: `q${n}`, text, span: null, confidence: null, nbest: [] },
  );
  return (await createRun(core.workspace, { name, datasetId, origin: {} }, predictions, quietJob())).id;
}

test('the majority wins as the scorer would count it, a tie goes to the first run, and a missing answer has no vote', async () => {
  const datasetId = await addDataset(core, 'dev', digitPassages('q', 5));
  const runIds = [
    await addRun(datasetId, 'a', ['city', 'old', null, 'one', null]),
    await addRun(datasetId, 'b', ['The river', 'new', null, '', null]),
    await addRun(datasetId, 'c', ['river.', 'two', 'year', '', null]),
  ];
  const run = await core.run('vote', { name: 'vote', runIds });
  expect([...readPredictions(core.workspace.db, run.id)].map(({ text, confidence }) => [text, confidence])).toEqual([
    ['The river', 2 / 3],
    ['old', 1 / 3],
    ['year', 1],
    ['', 2 / 3],
  ]);
  expect(run.missing).toBe(1);
  expect((await core.run('rerun', { runId: run.id, name: 'again' })).differ).toBe(0);
  expect((await core.call('runs.record', { runId: runIds[0] })).obstacle).toContain('was imported');

  const stray = await addRun(await addDataset(core, 'other', digitPassages('q', 2)), 'd', ['old']);
  await expect(core.run('vote', { name: 'mixed', runIds: [runIds[0], stray] })).rejects.toThrow('on one dataset only');
});
