import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readPredictions } from '../../src-main/store/answers.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';

const { core, folder, file, importContent, importRun } = datasetBench();
const PASSAGE = 'Room 042 logged None, then NaN.';
let id;
beforeAll(async () => {
  ({ id } = await importContent(
    squad([PASSAGE, qa(1, 'Which room?', ['042', 5]), qa(2, 'First?', ['None', 16]), qa(10, 'Then?', ['NaN', 27])]),
  ));
});
const exported = async (runId, name) =>
  readFileSync((await core.run('predictions.export', { runId, file: join(folder, name) })).file, 'utf8');

test.each([
  ['the submission CSV', 'Id,Predicted\r\n1,042\r\n2,None\r\n10,NaN\r\n'],
  ['a CSV from a spreadsheet', '\uFEFFRun 3\n\nprediction;ID\n042;1\nNone;2\n;\nNaN; 10\n'],
  ['{id: text}', { 1: '042', 2: 'None', 10: 'NaN' }],
  [
    'rows',
    lines(
      ...[
        [1, '042'],
        [2, 'None'],
        [10, 'NaN'],
      ].map(([id, prediction_text]) => ({ id, prediction_text })),
    ),
  ],
])('%s: integer ids match, and text that looks like a value stays text', async (_, content) => {
  const run = await importRun(id, content);
  expect(run).toMatchObject({ answered: 3, missing: 0, unknown: 0, repeated: 0, em: 100 });
  expect(await exported(run.id, 'run.csv')).toBe('Id,Predicted\r\n1,042\r\n10,NaN\r\n2,None\r\n');
  expect(JSON.parse(await exported(run.id, 'run.json'))).toEqual({ 1: '042', 2: 'None', 10: 'NaN' });
});

test('escapes are undone, and a number keeps its spelling', async () => {
  const run = await importRun(
    id,
    '\uFEFF' + String.raw`{ " 1 ": "a \"b\", \\", "2":"\ud83d\ude42\n\ud83d" ,"10": 1.50}`,
  );
  expect(JSON.parse(await exported(run.id, 'escaped.json'))).toEqual({ 1: 'a "b", \\', 2: '🙂\n\uFFFD', 10: '1.50' });
});

test('n-best lists give the answer, its confidence and the candidates', async () => {
  const candidate = (text, probability) => ({ text, start_logit: 3.5, end_logit: 1.25, probability });
  const run = await importRun(id, { 1: [candidate('042', 0.75), candidate('Room', 0.25)] });
  expect([...readPredictions(core.workspace.db, run.id)]).toMatchObject([
    { text: '042', confidence: 0.75, nbest: [{ text: '042' }, { text: 'Room', probability: 0.25 }] },
  ]);
});

test.each([['Id,Predicted\n1,Room\n77,x\n1,042\n2,\n'], ['{"1": "Room", "77": "x", "1": "042", "2": ""}']])(
  'missing, unknown and repeated ids are counted and named: %j',
  async (content) => {
    const run = await importRun(id, content);
    expect(run).toMatchObject({
      answered: 2,
      missing: 1,
      unknown: 1,
      repeated: 1,
      missingIds: ['10'],
      unknownIds: ['77'],
      repeatedIds: ['1'],
    });
    expect(run.em).toBeCloseTo(100 / 3);
  },
);

test('answers are exported exactly, and come back the same', async () => {
  const answers = { 1: '=SUM(A1)', 2: ' "so", he\r\nsaid ', 10: '' };
  const csv = await exported((await importRun(id, answers)).id, 'exact.csv');
  expect(csv).toContain('1,=SUM(A1)\r\n');
  expect(JSON.parse(await exported((await importRun(id, csv)).id, 'exact.json'))).toEqual(answers);
});

test.each([
  ['a dataset', squad([PASSAGE, qa(1, 'Q?')]), /is a dataset, not predictions/],
  ['a table of gold answers', `id,question,context,answer\n1,Q?,Room 042,042\n`, /does not hold predictions/],
  ["another dataset's", { x: 'a' }, /None of these predictions/],
  ['a truncated file', '{"1": "042", "2": "No', /cut short/],
  ['no-answer odds', { 1: -3.25, 2: 0.125, 10: 7.5 }, /scores, not answers/],
  ['only a header', 'Id,Predicted\n', /no prediction/],
])('%s is refused, and makes no run', async (_, content, message) => {
  const before = await core.call('runs.list', {});
  await expect(importRun(id, content)).rejects.toThrow(message);
  expect(await core.call('runs.list', {})).toEqual(before);
});

test('a preview tells predictions from a dataset, and finds the dataset with their ids', async () => {
  await importContent(squad([PASSAGE, qa(1, 'Another?')]));
  const previews = await core.call('datasets.preview', {
    files: [file({ 1: 'a', 2: 'b', 99: 'c' }), file(squad([PASSAGE, qa(1, 'Q?', ['042', 5])]))],
  });
  expect(previews).toMatchObject([
    { holds: 'predictions', sampled: 3, matches: [{ datasetId: id, ids: 2 }, { ids: 1 }] },
    { holds: 'dataset', format: 'squad', examples: [{ text: 'Q?', spans: [{ start: 5, end: 8 }] }] },
  ]);
});
