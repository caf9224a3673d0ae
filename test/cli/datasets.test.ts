import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { datasetBench } from '../support/datasets.ts';
import { cli, hasShared, NEEDS_SHARED, shared, tempFolder } from '../support/workspace.ts';

const { file, folder, importFiles, importRun } = datasetBench();

test('a sheet in a named encoding gives runs, and its other columns can be imported later', async () => {
  const workspace = tempFolder();
  const sheet = file(Buffer.from('nr,question,context,gold,A,B\n1,Qui ?,Zoé lit.,Zoé,Zoé,lit\n', 'latin1'));
  const run = async (...args) => (await cli(workspace, ['import', ...args, '--encoding', 'latin1'])).json;
  expect(await run('dataset', sheet, '--name', 'd', '--columns', 'id=nr', '--runs', 'A')).toMatchObject({
    runs: [{ name: 'd-A', em: 100 }],
  });
  expect(await run('predictions', sheet, '--dataset', 'd', '--name', 'b', '--columns', 'id=nr,answer=B')).toMatchObject(
    { answered: 1, em: 0, matchedBy: 'id' },
  );
});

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

test('a blank answer is unlabelled, unless --blank says otherwise', async () => {
  const workspace = tempFolder();
  const table = file('question,context,answer\nWho?,Ida bakes.,Ida\nWhy?,Ida bakes.,\n');
  const run = (name, ...args) => cli(workspace, ['import', 'dataset', table, '--name', name, ...args]);
  expect((await run('half')).json).toMatchObject({ unlabelled: 1, scoring: 'squad1', blanks: { unlabelled: 1 } });
  expect((await run('told', '--blank', 'unanswerable')).json).toMatchObject({ unanswerable: 1, scoring: 'squad2' });
  expect(await run('wrong', '--blank', 'skip')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('unlabelled, unanswerable'),
  });
});

test.skipIf(!hasShared).each([
  ['v2-no-flag', 'json', 75],
  ['marker-quac', 'json', 100],
  ['marker-subjqa', 'csv', 100],
])(`%s scores as its publisher scores it (${NEEDS_SHARED})`, async (name, extension, score) => {
  const dataset = await importFiles(shared('cases/field', `${name}.${extension}`));
  expect(dataset).toMatchObject({ answered: 3, unanswerable: 1, flagged: 0, repaired: 0 });
  const predictions = readFileSync(shared('cases/field', `${name}.pred.json`));
  expect(await importRun(dataset.id, predictions)).toMatchObject({ em: score, f1: score });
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
