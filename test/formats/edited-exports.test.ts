import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import JSZip from 'jszip';
import { beforeAll, describe, expect, test } from 'vitest';
import { datasetBench, lines } from '../support/datasets.ts';

const { importContent, exportDataset } = datasetBench();
const PASSAGE = 'Ines rows, Bo steers and Kit bails.';
const span = (text) => ({ start: PASSAGE.indexOf(text), end: PASSAGE.indexOf(text) + text.length, text });
const question = (qid, answers, ...marked) => ({
  qid,
  question: `Who is ${qid}?`,
  answers,
  detected_answers: marked.map(span).map(({ text, start, end }) => ({ text, char_spans: [[start, end - 1]] })),
});
let id;
beforeAll(async () => {
  const qas = [
    question('flagged', ['the cox']),
    question('worded', ['Ines', 'the rower'], 'Ines'),
    question('pair', ['Ines', 'Bo', 'the crew'], 'Ines', 'Bo'),
    question('plain', ['Bo'], 'Bo'),
    question('none', []),
  ];
  ({ id } = await importContent(lines({ context: PASSAGE, qas })));
});
const exported = async (format) => readFileSync(await exportDataset(id, format), 'utf8');
async function gold(content, key) {
  const { state, answers, marked } = (await importContent(content)).all.find((question) => question.key === key);
  return [state, answers, marked];
}
const KIT = ['answered', ['Kit'], ['Kit']];
const NONE = ['unanswerable', [], []];

describe.each([
  ['JSON', (tasks) => tasks],
  [
    'JSON-MIN',
    (tasks) =>
      tasks.map(({ id, data, annotations: [annotation] }) => ({
        ...data,
        id,
        annotation_id: annotation && id,
        answer: annotation?.result.length ? annotation.result.map(({ value }) => value) : undefined,
      })),
  ],
])("in Label Studio's %s", (_, save) => {
  test.each([
    ['flagged', ['Kit'], KIT],
    ['worded', ['Kit'], KIT],
    ['none', ['Kit'], KIT],
    ['flagged', [], NONE],
    ['worded', [], NONE],
    ['worded', ['Ines', 'Kit'], ['answered', ['Ines', 'the rower', 'Kit'], ['Ines', 'Kit']]],
    ['pair', ['Ines'], ['answered', ['Ines', 'the crew'], ['Ines']]],
  ])('the %s question takes the spans %j', async (key, marked, expected) => {
    const tasks = JSON.parse(await exported('label-studio'));
    const result = marked.map((text) => ({ value: { ...span(text), labels: ['Answer'] } }));
    tasks.find(({ data }) => data.question_id === key).annotations = [{ result }];
    expect(await gold(save(tasks), key)).toEqual(expected);
  });
});

test.each([
  ['flagged', { answer: 'Kit' }, KIT],
  ['worded', { answer: 'Kit' }, KIT],
  ['none', { answer: 'Kit' }, KIT],
  ['pair', { answer: 'Kit' }, ['answered', ['Kit', 'Bo', 'the crew'], ['Kit', 'Bo']]],
  ['worded', { answer: '' }, ['unlabelled', [], []]],
  ['plain', { state: 'unanswerable' }, NONE],
  ['plain', { state: 'unlabelled' }, ['unlabelled', [], []]],
  ['worded', { accepted_answers: '["Ines","she"]' }, ['answered', ['Ines', 'she'], ['Ines']]],
])('in a CSV, the %s question takes the cells %j', async (key, cells, expected) => {
  const rows = parse<Record<string, string>>(await exported('csv'), { bom: true, columns: true });
  Object.assign(
    rows.find((row) => row.id === key),
    cells,
  );
  expect(await gold(stringify(rows, { header: true }), key)).toEqual(expected);
});

test('in a workbook, a typed answer wins', async () => {
  const zip = await JSZip.loadAsync(readFileSync(await exportDataset(id, 'xlsx')));
  const path = 'xl/worksheets/sheet1.xml';
  const answerCell = /(?:<c r="F(?!1")\d+".*?<\/c>)?(<c r="[GH](?!1")(\d+)".*?<\/row>)/g;
  const typed = '<c r="F$2" t="inlineStr"><is><t>Kit</t></is></c>$1';
  zip.file(path, (await zip.file(path).async('string')).replace(answerCell, typed));
  const { all } = await importContent(await zip.generateAsync({ type: 'uint8array' }));
  expect(all.map(({ state, answers, marked }) => [state, answers, marked])).toEqual(Array(5).fill(KIT));
});

test.each([
  ['squad', '"text":"the cox"', '"text":"Kit"'],
  ['haystack', '"text":"the cox"', '"text":"Kit"'],
  ['jsonl', '"text":["the cox"]', '"text":["Kit"]'],
  ['mrqa', '"answers":["the cox"]', '"answers":["Kit"]'],
])('in %s, a rewritten answer wins', async (format, before, after) => {
  expect(await gold((await exported(format)).replace(before, after), 'flagged')).toEqual(KIT);
});

test('with no record of the export, an answer joins the accepted ones, and is refused beside "unanswerable"', async () => {
  const table = (cells) => `id,question,context,answer,state,accepted_answers\na,Who?,"${PASSAGE}",Kit,${cells}\n`;
  expect(await gold(table(",['the bailer']"), 'a')).toEqual(['answered', ['the bailer', 'Kit'], ['Kit']]);
  await expect(importContent(table('unanswerable,'))).rejects.toThrow(/row 2: the state is "unanswerable", but/);
});

test("Spanwise's own fields are text in every JSONL row, so that Arrow infers one type from any part", async () => {
  const rows = (await exported('jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const types = rows.flatMap((row) => Object.values({ ...row, answers: '' }).map((value) => typeof value));
  expect(new Set(types)).toEqual(new Set(['string']));
});
