import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { DATASET_FORMATS } from '../../src-main/contract/formats.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { openDatasetFile } from '../../src-main/formats/recognise/open.ts';
import { Source } from '../../src-main/formats/source.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';

const { core, folder, file, importContent, importFiles, importRun, exportDataset } = datasetBench();
const GOOD = squad(
  ['Otters hold hands.', qa('a', 'Who holds hands?', ['Otters', 0])],
  ['Crows keep grudges.', qa('b', 'Who?', ['Crows', 0])],
);
const rowCounts = () =>
  ['datasets', 'passages', 'questions'].map((table) =>
    core.workspace.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get(),
  );

async function expectRefusal(attempt, message) {
  const before = rowCounts();
  await expect(attempt()).rejects.toMatchObject({
    kind: expect.not.stringMatching('internal'),
    message: expect.stringMatching(message),
  });
  expect(rowCounts()).toEqual(before);
}

test.each([
  ['an empty file', '', /is empty/],
  ['blank lines', '\n \n', /is empty/],
  ['an empty list', '[]', /no question/],
  ['SQuAD with no article', { version: '1.1', data: [] }, /no question/],
  ['SQuAD with no question', squad(['A passage.']), /no question/],
  ['only a header', 'question,context,answer\n', /no question/],
  [
    'a broken line',
    `${lines({ question: 'A?', context: 'a' }, { question: 'B?', context: 'b' })}{"question": oops}\n`,
    /line 3: this is not valid JSON/,
  ],
  ['a missing field', squad(['A passage.', { id: 1 }]), /data\[0\]\.paragraphs\[0\]: "qas\[0\]\.question" is missing/],
  [
    'a field of the wrong kind',
    squad(['A passage.', qa(1, 'Q?', ['A', 'early'])]),
    /answer_start" should be a whole number, not "early"/,
  ],
  [
    'an unquoted comma',
    'question,context,answer\nWho?,Otters, mostly,Otters\n',
    /row 2: there are 4 cells under 3 headers/,
  ],
  ['an open quote', 'question,context,answer\nWho?,"Otters ho', /row 2: a quotation mark is never closed/],
  ['a short last row', 'question,context,answer\nWho?,Otters ho', /cut short/],
  ['an empty passage', 'question,context,answer\nWho?,,Otters\n', /row 2: the passage is empty/],
  ['predictions as JSON', { a: 'Otters', b: 'Crows' }, /import it as predictions/],
  ['questions without their passages', 'id,question,answer\na,Who swims?,Otters\n', /no passage column/],
  ['predictions as CSV', 'Id,Predicted\na,Otters\n', /import it as predictions/],
  ['a list of numbers', [1, 2, 3], /neither a dataset nor predictions/],
  ['prose', 'Dear diary\nToday it rained\n', /neither JSON nor a table/],
  ['a web page', '<!DOCTYPE html><title>404</title>', /web page/],
  ['JSON in a code fence', '```json\n{"data": []}\n```', /line 1: a comment or a code fence/],
  ['a table without its questions', 'id,context,answer\n1,Otters swim.,Otters\n', /no question column/],
  ['annotations', { format: 'spanwise-annotations', version: 1 }, /is a file of annotations/],
  ['a PDF', '%PDF-1.7\n', /is a PDF/],
  ['another encoding', Buffer.from('question,context\nOù?,Là\n', 'latin1'), /not UTF-8/],
  ['deep nesting', '['.repeat(100_000), /nested deeper than the limit of 64/],
  ['a gzip bomb', Buffer.concat([gzipSync('['), ...Array(200).fill(gzipSync(' '.repeat(2 ** 20)))]), /limit/],
  ['an endless record', `{"context": "${'a'.repeat(33e6)}`, /record past the limit/],
])('%s is refused with its cause, and nothing is kept', (_, content, message) =>
  expectRefusal(() => importContent(content), message),
);

test.each([...Object.keys(DATASET_FORMATS), 'mrqa.gz'])(
  'a truncated %s file is refused, even after a good one',
  async (label) => {
    const { id } = await importContent(GOOD);
    const whole = readFileSync(await exportDataset(id, label.split('.')[0], `whole.${label}`));
    await expectRefusal(() => importFiles(file(GOOD), file(whole.subarray(0, -20))), /cut short/);
  },
);

test.each(Object.keys(DATASET_FORMATS))(
  'a %s file with bytes changed is read or refused, never a crash',
  async (format) => {
    // The bytes must depend neither on the tests before (the file's name becomes the domain) nor on the date.
    const { id } = await importFiles(file(GOOD, 'good'));
    vi.setSystemTime('2020-06-01T12:00');
    const whole = readFileSync(await exportDataset(id, format).finally(() => vi.useRealTimers()));
    const random = seededRandom(format);
    const pick = (size) => Math.floor(random() * size);
    const kinds = new Set();
    for (let round = 0; round < 40; round++) {
      const changed = Buffer.from(whole);
      for (let i = 0; i <= round % 3; i++) changed[pick(whole.length)] = whole[pick(whole.length)];
      try {
        const opened = await openDatasetFile(await Source.open(file(changed, 'changed')));
        await Array.fromAsync(opened.passages('changed'));
      } catch (error) {
        kinds.add(error.kind === 'refused' ? 'bad-input' : (error.kind ?? error.stack));
      }
    }
    expect([...kinds]).toEqual(['bad-input']);
  },
);

test('a Parquet page that claims billions of values is refused, and can be cancelled before that', async () => {
  const path = join(import.meta.dirname, '../fixtures/endless-page.parquet');
  const read = async () =>
    Array.fromAsync((await openDatasetFile(await Source.open(path, AbortSignal.timeout(1000)))).passages('endless'));
  await expect(read()).rejects.toMatchObject({ name: 'TimeoutError' });
  await expectRefusal(() => importFiles(path), /is a damaged Parquet file/);
});

test('a missing file and a folder are named', async () => {
  await expectRefusal(() => importFiles(`${folder}/nowhere.json`), /No such file.*nowhere\.json/);
  await expectRefusal(() => importFiles(folder), /is a folder/);
});

test('no export overwrites a file that a dataset was imported from, under any of its names', async () => {
  const source = file(GOOD, 'labelled.json');
  const { id: datasetId } = await importFiles(source);
  const { id: runId } = await importRun(datasetId, { a: 'Otters' });
  symlinkSync(source, join(folder, 'link.json'));
  for (const file of [source, join(folder, 'link.json')]) {
    const selection = { runIds: [runId] };
    for (const [kind, input] of Object.entries({
      'datasets.export': { datasetId },
      'predictions.export': { runId },
      'slices.export': { selection },
      'report.export': { selection, format: 'html' },
    })) {
      await expect(core.run(kind, { ...input, file })).rejects.toThrow(/never overwritten/);
    }
  }
  expect(JSON.parse(readFileSync(source, 'utf8'))).toEqual(GOOD);
});

test('a failed export leaves the earlier file, and nothing else', async () => {
  const { id } = await importContent(squad(['word '.repeat(7000), qa('long', 'What?')]));
  const path = file('earlier', 'out/kept.xlsx');
  await expect(exportDataset(id, 'xlsx', 'out/kept.xlsx')).rejects.toThrow();
  expect([readFileSync(path, 'utf8'), readdirSync(`${folder}/out`)]).toEqual(['earlier', ['kept.xlsx']]);
});
