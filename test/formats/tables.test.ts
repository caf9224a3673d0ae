import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import JSZip from 'jszip';
import { describe, expect, test } from 'vitest';
import { datasetBench, qa, squad } from '../support/datasets.ts';

const { core, file, importContent, exportDataset } = datasetBench();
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
])('a cell may hold a list of answers: %s', async (cell) => {
  const { all } = await importContent(`,id,question,context,answers\n0,a,Who?,"Ines, Bo's aunt, rows.",${cell}\n`);
  expect(all).toMatchObject([{ key: 'a', marked: ['Ines', "Bo's aunt"] }]);
});

test.each(['1200', '1200.0', '"1,200"', '1.2E+03', ' 1 200'])('an offset may be spelled %s', async (start) => {
  const { all } = await importContent(`question,context,answer,answer_start\nWho?,${'Bo '.repeat(500)},Bo,${start}\n`);
  expect(all[0].spans).toEqual([{ start: 1200, end: 1202 }]);
});

test('further answer columns and repeated rows add answers, and an empty answer is no answer', async () => {
  const { all } = await importContent(
    'Question,Passage,Answer 1,Answer 2\nWho?,Ines and Bo row.,Ines,Bo\nWho?,Ines and Bo row.,Ines and Bo,\nWhy?,Ines and Bo row.,,\n',
  );
  expect(all).toMatchObject([{ answers: ['Ines', 'Bo', 'Ines and Bo'] }, { state: 'unanswerable' }]);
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

describe('a workbook', () => {
  async function workbook(sheets, change?) {
    const book = new ExcelJS.Workbook();
    for (const [name, rows] of Object.entries(sheets)) book.addWorksheet(name).addRows(rows);
    change?.(book);
    return new Uint8Array(await book.xlsx.writeBuffer());
  }
  const header = ['Question', 'Passage', 'Answer'];

  test('is read as it is shown: past a cover sheet, with merged cells, rich text and number formats', async () => {
    const passage = { richText: [{ text: 'Agent 007 took ' }, { text: '25%', font: { bold: true } }, { text: '.' }] };
    const rows = [['Spy quiz'], [], header, ['Who?', passage, 7], ['How much?', null, 0.25]];
    const content = await workbook({ Cover: [['Read me first']], Quiz: rows }, (book) => {
      const sheet = book.getWorksheet('Quiz');
      sheet.mergeCells('B4:B5');
      [sheet.getCell('C4').numFmt, sheet.getCell('C5').numFmt] = ['000', '0%'];
    });
    expect((await importContent(content)).all).toMatchObject([
      { marked: ['007'] },
      { passage: 'Agent 007 took 25%.', marked: ['25%'] },
    ]);
  });

  test('gives a typed date the spelling that its passage has', async () => {
    const rows = ['It sank on 5 March 1920.', 'It sank on March 5, 1920.'].map((passage) => [
      'When?',
      passage,
      new Date('1920-03-05'),
    ]);
    const { all } = await importContent(await workbook({ Quiz: [header, ...rows] }));
    expect(all).toMatchObject([{ marked: ['5 March 1920'] }, { marked: ['March 5, 1920'] }]);
  });

  async function withMarkup(markup) {
    const zip = await JSZip.loadAsync(await workbook({ Quiz: [header, ['Who?', 'Ines rows.', 'Ines']] }));
    const path = 'xl/worksheets/sheet1.xml';
    zip.file(path, (await zip.file(path).async('string')).replace('</sheetData>', `$&${markup}`));
    return zip.generateAsync({ type: 'uint8array', compression: 'DEFLATE' });
  }

  test('opens whatever else its sheet carries', async () => {
    const validation = '<dataValidations><dataValidation type="whole" sqref="D1:XFD1048576"/></dataValidations>';
    const content = await withMarkup(
      `${validation}<drawing r:id="rId7"/><tableParts><tablePart r:id="rId8"/></tableParts>`,
    );
    expect((await importContent(content)).all).toMatchObject([{ marked: ['Ines'] }]);
  });

  test('is refused past the limits', async () => {
    await expect(
      importContent(await withMarkup('<mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>')),
    ).rejects.toThrow('merged cells');
    await expect(importContent(await withMarkup(' '.repeat(65e6)))).rejects.toThrow('limit of 64 MB');
  });

  test('with two sheets of questions needs one named', async () => {
    const content = await workbook({
      Train: [header, ['Who?', 'Ines rows.', 'Ines']],
      Dev: [header, ['Who?', 'Bo steers.', 'Bo']],
    });
    await expect(importContent(content)).rejects.toThrow(/several sheets.*Train, Dev/);
    expect((await importContent(content, { sheet: 'dev' })).all).toMatchObject([{ marked: ['Bo'] }]);
  });

  test('is not written with a passage that Excel would cut', async () => {
    const { id } = await importContent(squad(['word '.repeat(7000), qa('long', 'What?')]));
    await expect(exportDataset(id, 'xlsx')).rejects.toThrow(/"long".*32,767/);
  });
});
