import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { DATASET_FORMATS } from '../../src-main/contract/formats.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';
import { workbook } from '../support/workbook.ts';

const { core, file, importContent, importFiles, importRun, exportDataset } = datasetBench();
const context = 'Ines rows.';
const states = ({ all }) => all.map(({ state }) => state);
const ANSWER = { text: 'Ines', answer_start: 0 };

/** Each file has a question with no answer, and then an answered one. */
const csv = (cell) => `question,context,answer\nWhy?,${context},${cell}\nWho?,${context},Ines\n`;
const rows = (blank, answered) =>
  lines({ question: 'Why?', context, ...blank }, { question: 'Who?', context, ...answered });
const qas = (blank) => [
  { id: 'a', question: 'Why?', ...blank },
  { id: 'b', question: 'Who?', answers: [ANSWER] },
];
const data = (blank) => [{ paragraphs: [{ context, qas: qas(blank) }] }];
const parquet = () => {
  const columns = { question: ['Why?', 'Who?'], context: [context, context], answer: [null, 'Ines'] };
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
};
const sheet = [
  ['Question', 'Passage', 'Answer'],
  ['Why?', context, null],
  ['Who?', context, 'Ines'],
];
const task = (question, result) => ({ data: { question, text: context }, annotations: [{ result }] });
const labelStudioCsv = (annotation) =>
  `question,text,answer,annotation_id\nWhy?,${context},,${annotation}\nWho?,${context},Ines,2\n`;

describe.each([
  ['an empty cell', csv(''), 'unlabelled'],
  ['a cell of spaces', csv('  '), 'unlabelled'],
  ...['NA', 'nan', '#N/A'].map((word) => [`a cell that says ${word}`, csv(word), 'unlabelled']),
  ['an empty cell in a TSV', csv('').replaceAll(',', '\t'), 'unlabelled'],
  ['an empty cell in a workbook', await workbook({ Quiz: sheet }), 'unlabelled'],
  ['a null in Parquet', parquet(), 'unlabelled'],
  ['an empty text in a row', rows({ answer: '' }, { answer: 'Ines' }), 'unlabelled'],
  ['a null in a row', rows({ answers: null }, { answers: [ANSWER] }), 'unlabelled'],
  ['a row without the field', rows({}, { answers: [ANSWER] }), 'unlabelled'],
  ['MRQA without the field', lines({ context, qas: qas({}) }), 'unlabelled'],
  ['SQuAD 2.0 without the field', { version: 'v2.0', data: data({}) }, 'unlabelled'],
  ['an empty list in SQuAD 1.1', { version: '1.1', data: data({ answers: [] }) }, 'unlabelled'],
  ['an empty list in SQuAD with no version', { data: data({ answers: [] }) }, 'unlabelled'],
  ["a task that Label Studio's CSV has no annotation for", labelStudioCsv(''), 'unlabelled'],
  ['an empty list in SQuAD 2.0', { version: 'v2.0', data: data({ answers: [] }) }, 'unanswerable'],
  [
    'an empty list in SQuAD 2.0 whose version comes much later',
    { data: data({ answers: [] }), about: ' '.repeat(200_000), version: 2 },
    'unanswerable',
  ],
  ['an empty list in MRQA', lines({ context, qas: qas({ answers: [] }) }), 'unanswerable'],
  ['an empty list in a row', rows({ answers: { text: [] } }, { answers: [ANSWER] }), 'unanswerable'],
  ['an empty list in a cell', csv(`"{'text': [], 'answer_start': []}"`), 'unanswerable'],
  ['an empty annotation', [task('Why?', []), task('Who?', [{ value: { start: 0, end: 4 } }])], 'unanswerable'],
  ["an empty annotation in Label Studio's CSV", labelStudioCsv('1'), 'unanswerable'],
])('%s', (_, content, usual) => {
  test(`is ${usual}, unless the import says otherwise`, async () => {
    for (const blank of [undefined, 'unlabelled', 'unanswerable']) {
      const state = blank ?? usual;
      const dataset = await importContent(content, { blank });
      expect(states(dataset)).toEqual([state, 'answered']);
      expect(dataset.blanks).toEqual({ unlabelled: 0, unanswerable: 0, [state]: 1 });
    }
  });
});

test('a half-labelled table is scored on its labelled half, by the rules of 1.1', async () => {
  const dataset = await importContent(`id,question,context,answer\na,Why?,${context},\nb,Who?,${context},Ines\n`);
  expect(dataset).toMatchObject({ scoring: 'squad1', trainable: 1 });
  expect(await importRun(dataset.id, { a: 'rows', b: 'Ines' })).toMatchObject({ em: 100, f1: 100 });
});

test('a word for "missing" that stands in the passage is an answer', async () => {
  const { all } = await importContent('question,context,answer\nHow many?,None came.,None\n');
  expect(all).toMatchObject([{ marked: ['None'] }]);
});

test('a SQuAD 2.0 file with no answer at all is a test set', async () => {
  const dataset = await importContent({ ...squad([context, qa('a', 'Why?'), qa('b', 'Who?')]), version: 'v2.0' });
  expect(dataset).toMatchObject({ unlabelled: 2, scoring: 'squad2' });
});

describe('a column that says which questions are unanswerable', () => {
  const table = (header, ...cells) =>
    `question,context,answer,${header}\n${cells.map((cell, i) => `Q${i}?,${context},,${cell}\n`).join('')}`;

  test.each([
    ['is_impossible', 'True', 'False'],
    ['Unanswerable', 'x', 'no'],
    ['No answer', '1.0', '0.0'],
    ['is_impossible', 'WAHR', 'FALSCH'],
    ['Answerable?', 'no', 'yes'],
    ['has_answer', '0', '1'],
    ['state', 'Unanswerable', 'unlabelled'],
  ])('may be %s, with %s and %s, and outranks the import', async (header, none, some) => {
    const content = table(header, none, some, '');
    expect(states(await importContent(content))).toEqual(['unanswerable', 'unlabelled', 'unlabelled']);
    const told = await importContent(content, { blank: 'unanswerable' });
    expect(states(told)).toEqual(['unanswerable', 'unlabelled', 'unanswerable']);
  });

  test('is refused when it says neither', async () => {
    await expect(importContent(table('is_impossible', 'yes', 'maybe'))).rejects.toThrow(
      /row 3: "is_impossible" should be true or false, not "maybe"/,
    );
  });
});

test.each(Object.keys(DATASET_FORMATS))('an export as %s keeps each state, whatever --blank says', async (format) => {
  const { id } = await importContent(
    squad([context, qa('a', 'Who?', ['Ines', 0]), qa('b', 'Why?'), { ...qa('c', 'When?'), is_impossible: true }]),
  );
  const path = await exportDataset(id, format);
  for (const blank of [undefined, 'unlabelled', 'unanswerable']) {
    expect(states(await importFiles({ path, blank }))).toEqual(['answered', 'unlabelled', 'unanswerable']);
  }
});

test('a preview counts the blanks, and says whether it saw them all', async () => {
  const labelled = Array.from({ length: 5000 }, (_, i) => `Q${i}?,Ines rows ${i}.,Ines\n`).join('');
  const files = [csv(''), `question,context,answer\n${labelled}Why?,${context},\n`].map((content) => file(content));
  expect(await core.call('datasets.preview', { files })).toMatchObject([
    { blanks: { unlabelled: 1, unanswerable: 0 }, isWhole: true },
    { blanks: { unlabelled: 0, unanswerable: 0 }, isWhole: false },
  ]);
});

test.each([
  ['nan', '', 'unlabelled'],
  ['NA', '', 'unlabelled'],
  ['None', '', 'unlabelled'],
  ['-', '', 'unlabelled'],
  ['N/A', '-1', 'unlabelled'],
  ['nan', '0', 'unlabelled'],
  ['null', '', 'answered'],
  ['-', '16', 'answered'],
])('the cell "%s" with the offset "%s" is %s where the passage has its letters', async (cell, start, state) => {
  const passage = 'Nonetheless well-known financial DNA tests - all null.';
  const table = `question,context,answer,answer_start\nWhy?,${passage},${cell},${start}\nWho?,${passage},tests,\n`;
  expect(states(await importContent(table))).toEqual([state, 'answered']);
});
