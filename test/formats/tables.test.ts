import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { datasetBench, qa, squad } from '../support/datasets.ts';

const { core, file, importContent, importRun, exportDataset } = datasetBench();
const ROWS = ['Who rows?,"Ines rows, and Bo steers.",Ines', 'What is the code?,The code is 007.,007'];
const CLEAN = `question,context,answer\n${ROWS.join('\n')}\n`;
const READ = [
  { text: 'Who rows?', passage: 'Ines rows, and Bo steers.', marked: ['Ines'] },
  { text: 'What is the code?', passage: 'The code is 007.', marked: ['007'] },
];
const separated = (separator) => CLEAN.replace(/,(?! )/g, separator);

test.each([
  ['clean', CLEAN],
  ['semicolons', separated(';')],
  ['tabs', separated('\t').replaceAll('"', '')],
  ['a space after each comma', separated(', ')],
  ['a separator line', `sep=;\n${separated(';')}`],
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['a title and empty rows', `Boat club quiz, week 2\n\n${CLEAN.replace('\nWhat', '\n,,\n\nWhat')}\n\n`],
  ['other headers', CLEAN.replace('question,context,answer', ' QUESTION ,Passage,Gold Answer')],
  ['the header again', CLEAN.replace('\nWhat', '\nquestion,context,answer\nWhat')],
  ['no last line break', CLEAN.trimEnd()],
])('a table with %s reads the same, with ids made and answers located', async (_, content) => {
  const dataset = await importContent(content);
  expect(dataset.all).toMatchObject(READ);
  expect(dataset).toMatchObject({ repaired: 0, flagged: 0, fingerprint: (await importContent(CLEAN)).fingerprint });
});

test.each([
  [`"{'text': ['Ines', ""Bo's aunt""], 'answer_start': [0, 6]}"`],
  [`"{'text': array(['Ines', ""Bo's aunt""], dtype=object), 'answer_start': array([0, 6], dtype=int32)}"`],
  [`"[{""text"": ""Ines"", ""answer_start"": 0}, {""text"": ""Bo's aunt"", ""answer_start"": 6}]"`],
  [`"[""Ines"", ""Bo's aunt""]"`],
  [`"['Ines' ""Bo's aunt""]"`],
  [`"['Ines'\n ""Bo's aunt""]"`],
  [`"[np.str_('Ines'), np.str_(""Bo's aunt"")]"`],
  [`"[{'text': 'Ines', 'answer_start': 0}\n {'text': ""Bo's aunt"", 'answer_start': 6}]"`],
])('a cell may hold a list of answers: %s', async (cell) => {
  const { all } = await importContent(`,id,question,context,answers\n0,a,Who?,"Ines, Bo's aunt, rows.",${cell}\n`);
  expect(all).toMatchObject([{ key: 'a', marked: ['Ines', "Bo's aunt"] }]);
});

describe('quotation marks in a TSV', () => {
  const tsv = (...rows) => ['question\tcontext\tanswer', ...rows, ''].join('\n');
  const passages = async (content) => (await importContent(content)).all.map(({ passage }) => passage);
  const rowsOf = (texts) => texts.map((text, i) => `q${i}\t${text}\tBo`);

  test.each([
    [['"Hello, said Bo.', 'Ann met Bo.', 'Bo sang "Help"']],
    [['"Bo"', '"Yes," said Bo. "No."']],
    [['Bo rows.', '"Bo never ends']],
    [[...Array.from({ length: 30 }, (_, i) => `Bo ${i}${' rows'.repeat(9000)}`), '"Hello, Bo.', 'Bo sang "Help"']],
  ])('are text when the file does not quote (%#)', async (texts) => {
    expect(await passages(tsv(...rowsOf(texts)))).toEqual(texts);
  });

  test.each([[['Bo, rows.']], [['Bo said "hi".', 'Bo\trows\nBo\tsteers']], [['Bo rows.\nBo steers.']]])(
    'enclose cells when it does: %j',
    async (texts) => {
      const quoted = texts.map((text) => `"${text.replaceAll('"', '""')}"`);
      expect(await passages(tsv(...rowsOf(['Bo', ...quoted])))).toEqual(['Bo', ...texts]);
    },
  );

  test('are text in predictions too', async () => {
    const { id } = await importContent(
      squad(['Hello, Bo.', qa('a', 'What?', ['Hello', 0]), qa('b', 'Who?', ['Bo', 7])]),
    );
    expect(await importRun(id, 'Id\tPredicted\na\t"Hello\nb\tthe "Bo"\n')).toMatchObject({ answered: 2, em: 100 });
  });

  test('are refused when they read both ways, or neither', async () => {
    await expect(passages(tsv(...rowsOf(['"Hello, Bo.', 'Bo is 6"'])))).rejects.toThrow(
      /row 2: .* may enclose one cell/,
    );
    await expect(passages(tsv(...rowsOf(['Bo is 6"', '"Bo\nrows"'])))).rejects.toThrow(/row 3: .* never closed/);
  });
});

test('a stray quotation mark in a CSV does not swallow rows', async () => {
  const content = 'question,context,answer\na,"Hello Bo.,Bo\nb,Bo rows.,Bo\nc,Bo sang "Help",Bo\n';
  await expect(importContent(content)).rejects.toThrow(/row 2: a quotation mark is never closed/);
});

test.each(['1200', '1200.0', '"1,200"', '1.2E+03', ' 1 200'])('an offset may be spelled %s', async (start) => {
  const { all } = await importContent(`question,context,answer,answer_start\nWho?,${'Bo '.repeat(500)},Bo,${start}\n`);
  expect(all[0].spans).toEqual([{ start: 1200, end: 1202 }]);
});

test('further answer columns and repeated rows add answers, and an empty cell adds none', async () => {
  const { all } = await importContent(
    'Question,Passage,Answer 1,Answer 2\nWho?,Ines and Bo row.,Ines,Bo\nWho?,Ines and Bo row.,Ines and Bo,\nWhy?,Ines and Bo row.,,\n',
  );
  expect(all).toMatchObject([{ answers: ['Ines', 'Bo', 'Ines and Bo'] }, { state: 'unlabelled' }]);
});

test('columns that are not recognised are named, previewed and can be chosen', async () => {
  const content = CLEAN.replace('question,context,answer', 'Frage,Absatz,Antwort');
  await expect(importContent(content)).rejects.toThrow(/no question or passage column.*Frage, Absatz, Antwort/);
  const [preview] = await core.call('datasets.preview', { files: [file(content)] });
  expect(preview).toMatchObject({
    holds: 'problem',
    table: { headers: ['Frage', 'Absatz', 'Antwort'], rows: { length: 2 } },
  });
  const columns = { question: 'Frage', passage: 'absatz', answer: 'Antwort' };
  expect((await importContent(content, { columns })).all).toMatchObject(READ);
  await expect(importContent(content, { columns: { ...columns, id: 'Nr' } })).rejects.toThrow('no column named "Nr"');
});

test('an export holds no live formula', async () => {
  const dataset = await importContent(squad(['=1+1 is -2 off', qa('@a', '+What?', ['-2', 8])]));
  const [, cells] = parse(readFileSync(await exportDataset(dataset.id, 'csv')), { bom: true });
  expect(cells).toEqual(expect.arrayContaining(["'@a", "'+What?", "'=1+1 is -2 off", "'-2", '8']));
});

test('a large Parquet row group gives every row once, in order', async () => {
  const ids = Array.from({ length: 300 }, (_, i) => `q${i}`);
  const columns = { id: ids, question: ids, context: ids.map((id) => `${id} ${'ripple '.repeat(9000)}`), answer: ids };
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  const { all } = await importContent(new Uint8Array(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED' })));
  expect(all.map(({ marked }) => marked[0])).toEqual(ids);
});
