import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { datasetBench } from '../support/datasets.ts';
import { cli, hasShared, NEEDS_SHARED, shared, tempFolder } from '../support/workspace.ts';

const { file, folder, importFiles } = datasetBench();

test('import, list, split and export, as a script would', async () => {
  const workspace = tempFolder();
  const run = (...args) => cli(workspace, args);
  const table = file('Nr;Frage;Absatz;Antwort\n1;Wer?;Ida backt.;Ida\n2;Was?;Es regnet.;Schnee\n', 'quiz.csv');
  expect(await run('import', 'dataset', table, '--name', 'quiz')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--columns'),
  });
  const imported = await run(
    'import',
    'dataset',
    table,
    '--name',
    'quiz',
    '--columns',
    'id=Nr,question=Frage,passage=Absatz,answer=Antwort',
  );
  expect(imported.json).toMatchObject({
    questions: 2,
    repaired: 0,
    flagged: 1,
    report: [{ id: '2', outcome: 'flagged' }],
  });

  const predicted = await run(
    'import',
    'predictions',
    file({ 1: 'Ida', 3: 'x' }),
    '--dataset',
    'quiz',
    '--name',
    'first',
  );
  expect(predicted).toMatchObject({
    json: { answered: 1, missing: 1, unknown: 1 },
    stderr: expect.stringContaining('scored 0: 2.'),
  });
  await run('export', 'predictions', 'first', '--out', join(folder, 'first.csv'));
  expect(readFileSync(join(folder, 'first.csv'), 'utf8')).toBe('Id,Predicted\r\n1,Ida\r\n');

  await run('split', 'quiz', '--fraction', '0.5', '--names', 'a,b');
  expect((await run('list', 'datasets')).json).toMatchObject([
    { name: 'quiz' },
    { name: 'a', questions: 1 },
    { name: 'b', questions: 1 },
  ]);
  await run('export', 'dataset', 'quiz', '--out', join(folder, 'quiz.json'));
  expect(await importFiles(join(folder, 'quiz.json'))).toMatchObject({
    questions: 2,
    domains: [{ name: 'quiz' }],
    files: [{ format: 'squad' }],
  });
});

test.skipIf(!hasShared)(`public datasets come in whole (${NEEDS_SHARED})`, async () => {
  const part = (name) =>
    importFiles(...['duorc', 'race', 'relation_extraction'].map((domain) => shared('data/robustqa', name, domain)));
  expect(await part('train')).toMatchObject({ questions: 381, answered: 381, flagged: 0 });
  expect(await part('test')).toMatchObject({ questions: 4360, unlabelled: 4360 });
  expect(await importFiles(shared('data/xquad/xquad.de.json'))).toMatchObject({
    questions: 1190,
    flagged: 0,
    domains: [{ name: 'xquad.de' }],
  });
  expect(await importFiles(shared('data/mrqa/NewsQA_sample.jsonl'))).toMatchObject({
    questions: 17,
    repaired: 0,
    flagged: 0,
  });
});
