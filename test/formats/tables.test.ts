import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import JSZip from 'jszip';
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

  const typed = (passage, value, format) =>
    workbook({ Quiz: [header, ['What?', passage, value]] }, (book) => {
      book.getWorksheet('Quiz').getCell('C2').numFmt = format;
    });

  test.each([
    ['10:30', 0.4375, 'h:mm'],
    ['3 p.m.', 0.625, 'h:mm AM/PM'],
    ['25:30', 1.0625, '[h]:mm:ss'],
    ['3:59.4', 239.4 / 86_400, 'mm:ss.0'],
    ['March 5', new Date('2026-03-05'), 'd-mmm'],
    ['5 Sept', new Date('2026-09-05'), 'd-mmm'],
    ['May 1920', new Date('1920-05-01'), 'mmm-yy'],
    ['1/2', new Date('2026-01-02'), 'd-mmm'],
    ['1/2', 0.5, '# ?/?'],
    ['2 1/3', 7 / 3, '# ?/?'],
    ['$1,500', 1500, '"$"#,##0_);[Red]\\("$"#,##0\\)'],
    ['1.500,50 €', 1500.5, '#,##0.00 [$€-407]'],
    ['12.5%', 0.125, '0.00%'],
    ['1,500', 1500, 'General'],
    ['007', 7, 'General'],
  ])('reads %s as it was typed', async (answer, value, format) => {
    const dataset = await importContent(await typed(`Of 15,000 it was ${answer}, not 110:30.`, value, format));
    expect(dataset).toMatchObject({ flagged: 0, repaired: 0, all: [{ answers: [answer], marked: [answer] }] });
  });

  test.each([
    ['It left at half past ten.', 0.4375, 'h:mm', /converted .*“10:30”.* does not have/],
    ['On 5 March, or March 5.', new Date('2026-03-05'), 'd-mmm', /converted .* several ways/],
  ])('says that a cell was converted when the passage is: %s', async (passage, value, format, message) => {
    const { all } = await importContent(await typed(passage, value, format));
    expect(all).toMatchObject([{ spans: [], note: { outcome: 'flagged', message: expect.stringMatching(message) } }]);
  });

  test("takes a formula's saved result, and is refused without one where it counts", async () => {
    const rows = [0, false, 'cats', ''].map((result, i) => [
      `Q${i}?`,
      'It is false: 0 cats.',
      { formula: 'X1', result },
      { formula: 'X2' },
    ]);
    const { all } = await importContent(await workbook({ Quiz: [[...header, 'Check'], ...rows] }));
    expect(all.map(({ answers }) => answers)).toEqual([['0'], ['false'], ['cats'], []]);
    await expect(importContent(await typed('No cats.', { formula: 'X1' }, 'General'))).rejects.toThrow(
      /row 2: the formula under "Answer" has no saved result/,
    );
  });

  test('may have prefixed tags, no addresses, inline text and any name for its sheet', async () => {
    const office = 'http://schemas.openxmlformats.org';
    const relations = `${office}/officeDocument/2006/relationships`;
    const part = (root, xml) =>
      `\uFEFF<?xml version="1.0"?><${root} xmlns:x="${office}/spreadsheetml/2006/main" xmlns:r="${relations}">${xml}</${root}>`.replace(
        /<\/?(?=\w)/g,
        '$&x:',
      );
    const inline = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
    const rows = `<row><c/>${header.map(inline).join('')}</row><row><c/>${inline('Who?')}${inline('One._x000D_\n&amp;lt; Bo')}<c t="str"><v>&amp;lt; Bo</v></c></row>`;
    const zip = new JSZip()
      .file('xl/workbook.xml', part('workbook', '<sheets><sheet name="Quiz" sheetId="1" r:id="R1"/></sheets>'))
      .file('xl/worksheets/sheet.xml', part('worksheet', `<sheetData>${rows}</sheetData>`))
      .file(
        'xl/_rels/workbook.xml.rels',
        `<Relationships><Relationship Type="${relations}/worksheet" Target="/xl/worksheets/sheet.xml" Id="R1"/></Relationships>`,
      );
    const { all } = await importContent(await zip.generateAsync({ type: 'uint8array' }));
    expect(all).toMatchObject([{ passage: 'One.\r\n&lt; Bo', marked: ['&lt; Bo'] }]);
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
