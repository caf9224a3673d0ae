import { expect, onTestFinished, test, vi } from 'vitest';
import { openDatasetFile } from '../../src-main/formats/recognise/open.ts';
import { Source } from '../../src-main/formats/source.ts';
import { datasetBench, qa, squad } from '../support/datasets.ts';
import { workbook } from '../support/workbook.ts';

const { file, importContent, importFiles, exportDataset } = datasetBench();
const HEADER = ['Question', 'Passage', 'Answer'];
const QUIZ = { Quiz: [HEADER, ['Who?', 'Ines rows.', 'Ines']] };
const day = (date) => Date.parse(date) / 864e5 + 25_569;
const typed = (passage, value, format, options?) =>
  workbook({ Quiz: [HEADER, ['What?', passage, { value, format }]] }, options);
const inline = (xml) => ({ type: 'inlineStr', xml: `<is>${xml}</is>` });

test('is read as it is shown: past a cover sheet, with merged cells, rich text and number formats', async () => {
  const passage = inline('<r><t>Agent 007 took </t></r><r><rPr><b/></rPr><t>25%</t></r><r><t>.</t></r>');
  const Quiz = [
    ['Spy quiz'],
    [],
    HEADER,
    ['Who?', passage, { value: 7, format: '000' }],
    ['How much?', null, { value: 0.25, format: 9 }, null, 'a remark'],
  ];
  const after = '<mergeCells><mergeCell ref="B4:B5"/></mergeCells>';
  expect((await importContent(await workbook({ Cover: [['Read me first']], Quiz }, { after }))).all).toMatchObject([
    { marked: ['007'] },
    { passage: 'Agent 007 took 25%.', marked: ['25%'] },
  ]);
});

test.each(['5 March 1920', 'March 5, 1920'])('gives a typed date the spelling of its passage: %s', async (date) => {
  const { all } = await importContent(await typed(`It sank on ${date}.`, day('1920-03-05'), 14));
  expect(all).toMatchObject([{ marked: [date] }]);
});

test.each(['1920-03-05', '1920-03-05T00:00:00', '1920-03-05T00:00:00.000Z'])(
  'reads the date cell %s as that day in any time zone',
  async (value) => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    onTestFinished(() => void vi.unstubAllEnvs());
    const Quiz = [HEADER, ['When?', 'From 4 March 1920 to 5 March 1920.', { type: 'd', value, format: 14 }]];
    expect((await importContent(await workbook({ Quiz }))).all).toMatchObject([{ marked: ['5 March 1920'] }]);
  },
);

test.each([
  ['5 March 1920', day('1920-03-05') - 1462, 14],
  ['25:30', 1.0625, '[h]:mm:ss'],
])('reads %s where days count from 1904', async (answer, value, format) => {
  const change = (xml) => xml.replace('<sheets>', '<workbookPr date1904="1"/>$&');
  const { all } = await importContent(await typed(`It was ${answer}.`, value, format, { change }));
  expect(all).toMatchObject([{ marked: [answer] }]);
});

test.each([
  ['10:30', 0.4375, 'h:mm'],
  ['3 p.m.', 0.625, 'h:mm AM/PM'],
  ['25:30', 1.0625, '[h]:mm:ss'],
  ['3:59.4', 239.4 / 86_400, 'mm:ss.0'],
  ['March 5', day('2026-03-05'), 'd-mmm'],
  ['5 Sept', day('2026-09-05'), 'd-mmm'],
  ['May 1920', day('1920-05-01'), 'mmm-yy'],
  ['1/2', day('2026-01-02'), 'd-mmm'],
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
  ['On 5 March, or March 5.', day('2026-03-05'), 'd-mmm', /converted .* several ways/],
])('says that a cell was converted when the passage is: %s', async (passage, value, format, message) => {
  const { all } = await importContent(await typed(passage, value, format));
  expect(all).toMatchObject([{ spans: [], note: { outcome: 'flagged', message: expect.stringMatching(message) } }]);
});

test("takes a formula's saved result, and is refused without one where it counts", async () => {
  const formula = (type, result) => ({ type, xml: `<f>X1</f><v>${result}</v>` });
  const unknown = { xml: '<f>X1</f><v/>' };
  const results = [formula('n', 0), formula('b', 0), formula('str', 'cats'), formula('str', '')];
  const rows = results.map((result, i) => [`Q${i}?`, 'It is false: 0 cats.', result, unknown]);
  const { all } = await importContent(await workbook({ Quiz: [[...HEADER, 'Check'], ...rows] }));
  expect(all.map(({ answers }) => answers)).toEqual([['0'], ['false'], ['cats'], []]);
  await expect(importContent(await workbook({ Quiz: [HEADER, ['What?', 'No cats.', unknown]] }))).rejects.toThrow(
    /row 2: the formula under "Answer" has no saved result/,
  );
});

test("may have prefixed tags and escaped text, and Excel's own line break is a line feed", async () => {
  const row = [null, 'Who?', 'One._x000D_\nTwo.\r\n&lt; Bo', { type: 'str', value: '&amp;lt; Bo' }];
  const change = (xml, path) =>
    path.endsWith('.rels') ? xml : `\uFEFF${xml.replace(/<\/?(?=\w)/g, '$&x:').replace('xmlns=', 'xmlns:x=')}`;
  const { all } = await importContent(await workbook({ Quiz: [[null, ...HEADER], row] }, { change }));
  expect(all).toMatchObject([{ passage: 'One.\r\nTwo.\n&lt; Bo', marked: ['&lt; Bo'] }]);
});

test('opens whatever else its sheet carries, however far its styles reach', async () => {
  const validation = '<dataValidations><dataValidation type="whole" sqref="D1:XFD1048576"/></dataValidations>';
  const after = `${validation}<drawing r:id="rId7"/><tableParts><tablePart r:id="rId8"/></tableParts>`;
  const change = (xml) => xml.replace('</sheetData>', '<row r="1048576"><c r="XFD1048576" s="1"/></row>$&');
  expect((await importContent(await workbook(QUIZ, { after, change }))).all).toMatchObject([{ marked: ['Ines'] }]);
});

test.each([
  ['too many merged cells', { after: '<mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>' }, /merged cells/],
  ['too much when unpacked', { after: ' '.repeat(65e6) }, /limit of 64 MB/],
  ['a sheet that is cut short', { change: (xml) => xml.replace(/<row r="2".*/, '') }, /cut short/],
  ['cells without addresses', { change: (xml) => xml.replace(/ r="\w+"/g, '') }, /save it again or as CSV/],
])('is refused with %s', async (_, options, message) => {
  await expect(importContent(await workbook(QUIZ, options))).rejects.toThrow(message);
});

test('is not read on once the import is cancelled', async () => {
  const source = await Source.open(file(await workbook(QUIZ)), AbortSignal.abort());
  await expect(openDatasetFile(source)).rejects.toMatchObject({ name: 'AbortError' });
});

test('with two sheets of questions needs one named', async () => {
  const content = await workbook({ Train: QUIZ.Quiz, Dev: [HEADER, ['Who?', 'Bo steers.', 'Bo']] });
  await expect(importContent(content)).rejects.toThrow(/several sheets.*Train, Dev/);
  expect((await importContent(content, { sheet: 'dev' })).all).toMatchObject([{ marked: ['Bo'] }]);
});

test('is written with the characters that XML has no room for', async () => {
  const passage = 'Bo \uFFFD\uFDD0\u{1FFFE}\u0000\u0085\u009F\r _x0041_';
  const { id } = await importContent(squad([passage, qa('a', 'Who?', ['Bo', 0])]));
  expect((await importFiles(await exportDataset(id, 'xlsx'))).all).toMatchObject([{ passage }]);
});

test('is not written with a passage that Excel would cut', async () => {
  const { id } = await importContent(squad(['word '.repeat(7000), qa('long', 'What?')]));
  await expect(exportDataset(id, 'xlsx')).rejects.toThrow(/"long".*32,767/);
});
