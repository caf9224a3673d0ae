import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { DATASET_FORMATS } from '../../../src-main/contract/formats.ts';
import { spell } from '../../../src-main/domain/metadata.ts';
import { completeQuery } from '../../../src-main/domain/query/complete.ts';
import { transaction } from '../../../src-main/store/database.ts';
import { MetaWriter } from '../../../src-main/store/metadata.ts';
import { datasetBench, lines } from '../../support/datasets.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const { core, file, folder, importFiles, importContent, exportDataset } = datasetBench();

const SHEET = `id,question,context,answer,difficulty,year,code,checked,reading level,asked,skills
q1,Who came to town?,Ada came to Ulm.,Ada,hard,2021,007,TRUE,B1,2021-03-04,"[""coref"",""Sums""]"
q2,Where did she go?,Ada came to Ulm.,Ulm,Easy,NA,12,false,A 2,2020-12-31 23:10,"[""sums""]"
q3,Who left the city?,Bo left Rome.,Bo,easy ,2019.0,,,,,
q4,What did he leave?,Cy left Bern.,Bern,NA,-3,13,true,B1,2021-11-30,[]
`;
const TYPED = {
  q1: {
    ...{ difficulty: 'hard', year: 2021, code: '007', checked: true, 'reading level': 'B1' },
    ...{ asked: '2021-03-04', skills: ['coref', 'Sums'] },
  },
  q2: {
    difficulty: 'Easy',
    code: '12',
    checked: false,
    'reading level': 'A 2',
    asked: '2020-12-31T23:10',
    skills: ['sums'],
  },
  q3: { difficulty: 'easy ', year: 2019 },
  q4: { difficulty: 'NA', year: -3, code: '13', checked: true, 'reading level': 'B1', asked: '2021-11-30' },
};

const rowsOf = async ({ id }, query = '', order = 'dataset', of = core) =>
  (await of.call('questions.list', { selection: { datasetId: id, query }, order })).rows;
const keys = async (dataset, query, order) => (await rowsOf(dataset, query, order)).map(({ key }) => key).join(' ');
const metaOf = async (dataset, of = core) =>
  Object.fromEntries((await rowsOf(dataset, '', 'dataset', of)).map(({ key, meta }) => [key, meta]));
const joinTo = ({ id }, content, { replace, ...options } = {}) =>
  core.run('metadata.import', { datasetId: id, file: { path: file(content), ...options }, replace });
const hiddenRows = ({ workspace }) =>
  workspace.db
    .prepare('SELECT count(*) FROM meta_values WHERE id >> 32 NOT IN (SELECT id FROM meta_fields WHERE owner IS NULL)')
    .pluck()
    .get();

const sheet = await importContent(SHEET);

test('further columns are kept, each with the type of all its values', async () => {
  expect(sheet.metadata.map(({ type }) => type)).toEqual(['text', 'number', 'text', 'boolean', 'text', 'date', 'list']);
  expect(await metaOf(sheet)).toEqual(TYPED);
});

test('3.10 beside 3.1 is another version, and 0.50 beside 0.5 the same number', async () => {
  const rows = ['3.1,0.5', '3.10,0.50'].map((values, n) => `q${n},Who came ${n}?,Ada came to Ulm.,Ada,${values}`);
  const dataset = await importContent(['id,question,context,answer,version,share', ...rows].join('\n'));
  expect(await metaOf(dataset)).toEqual({ q0: { version: '3.1', share: 0.5 }, q1: { version: '3.10', share: 0.5 } });
});

test.each([
  '007',
  '+4930123',
  '12345678901234567890',
  '1e999',
  '0x1F',
  '1,234',
  '1,2,3',
  '04/03/2021',
  '2021-02-30',
  '[1, [2]]',
])('%s stays text', (text) => expect(spell(text).type).toBe('text'));

test.each([
  ['0,125', 0.125],
  ['−1.250,75', -1250.75],
  ['1,250.75', 1250.75],
  ['31.12.2020', '2020-12-31'],
  ['2020/12/31', '2020-12-31'],
  [new Date('2020-12-31'), '2020-12-31'],
])('%s is %s', (raw, typed) => expect(spell(raw).typed).toBe(typed));

describe('a query', () => {
  test.each([
    ['meta.difficulty:hard', 'q1'],
    ['META.Difficulty:EASY,na', 'q2 q3 q4'],
    ['meta.year>2020', 'q1'],
    ['meta.year:-5..2019', 'q3 q4'],
    ['-meta.year>2020', 'q2 q3 q4'],
    ['-meta:year', 'q2'],
    ['meta.code:007', 'q1'],
    ['meta.checked:no', 'q2'],
    ['meta."reading level":"a 2"', 'q2'],
    ['meta.reading_level:B1 qtype:who', 'q1'],
    ['meta.asked>2020', 'q1 q4'],
    ['meta.asked<=2020-12-31', 'q2'],
    ['meta.asked:2020..2021-03', 'q1 q2'],
    ['meta.skills:sums -meta.skills:coref', 'q2'],
    ['meta.txt', ''],
  ])('%s picks "%s"', async (query, picked) => expect(await keys(sheet, query)).toBe(picked));

  test.each([
    ['meta.dificulty:hard', 'Did you mean difficulty?'],
    ['difficulty:hard', 'Did you mean meta.difficulty?'],
    ['meta.difficulty:hrad', 'Did you mean hard?'],
    ['meta.code>10', 'since it has values such as "007"'],
    ['meta.year:soon', 'takes a number'],
    ['meta.asked:4/3/2021', 'takes a date'],
    ['meta.checked:maybe', 'is true or false'],
    ['meta.year:', 'write meta:year'],
  ])('%s is refused', (query, message) => expect(keys(sheet, query)).rejects.toThrow(message));

  test('is completed with fields and their values', async () => {
    const vocabulary = await core.call('slices.vocabulary', { selection: { datasetId: sheet.id } });
    const offered = (text) => completeQuery(text, text.length, vocabulary).map(({ insert }) => insert);
    expect(offered('yea')).toEqual(['meta.year>']);
    expect(offered('meta."reading l')).toEqual(['meta."reading level":']);
    expect(offered('meta."reading level":')).toEqual(['"A 2" ', 'B1 ']);
  });
});

test('questions sort by a field either way, with those that lack it last', async () => {
  expect(await keys(sheet, '', 'meta.year')).toBe('q4 q3 q1 q2');
  expect(await keys(sheet, '', '-meta.asked')).toBe('q4 q1 q2 q3');
  await expect(keys(sheet, '', 'meta.month')).rejects.toThrow('no metadata field "month"');
});

test("a long field that would be copied to each of a passage's many questions is refused", async () => {
  const qas = Array.from({ length: 400 }, (_, i) => ({ id: `q${i}`, question: `Who ${i}?`, answers: [] }));
  const paragraphs = [{ context: 'Ada came to Ulm.', level: 'B1', page: 'x'.repeat(500_000), qas }];
  const content = JSON.stringify({ data: [{ title: 'Ulm', paragraphs }] });
  await expect(importContent(content)).rejects.toThrow('has a field, "page", that is copied to so many questions');
});

describe('an export', async () => {
  const names = [
    'answer',
    'Answer 2',
    'start',
    'state',
    'is_impossible',
    'text',
    'qas',
    'data',
    '=sum',
    'a.b',
    'label',
    'constructor',
    'a "b"',
  ];
  const awkward = Object.fromEntries(names.map((name) => [name, `=${name}`]));
  const dataset = await importContent(SHEET);
  await joinTo(dataset, lines({ id: 'q1', meta: awkward }));

  test.each(Object.keys(DATASET_FORMATS))('as %s comes back with every field', async (format) => {
    const again = await importFiles(await exportDataset(dataset.id, format));
    expect(await metaOf(again)).toMatchObject({ ...TYPED, q1: { ...TYPED.q1, ...awkward } });
    // Haystack's format numbers the passages.
    expect(again.metadata.filter(({ name }) => name !== 'document_id')).toHaveLength(
      sheet.metadata.length + names.length,
    );
    expect(again.fingerprint).toBe(dataset.fingerprint);
  });

  test('can be sorted by a field as a query spells it', async () => {
    expect(await keys(dataset, 'id:q2,q1', String.raw`-meta."a \"b\""`)).toBe('q1 q2');
  });

  test('of a slice has the fields as its last columns, and no live formula', async () => {
    const path = join(folder, 'slice.csv');
    await core.run('slices.export', { selection: { datasetId: dataset.id, query: 'id:q1' }, file: path });
    expect(parse(readFileSync(path), { bom: true, columns: true })).toMatchObject([
      { id: 'q1', 'meta.code': '007', 'meta.checked': 'true', 'meta.year': '2021', 'meta.text': "'=text" },
    ]);
  });
});

describe('a join', () => {
  test.each([
    ['a table', 'id,score\nq1,0.5\nq3,2\nq9,1\n'],
    ['a titled table', 'Scores by hand\r\n\r\nID;score\r\n q1 ;0.5\r\n\r\nq3;2\r\nq9;1\r\n'],
    ['JSON rows', lines({ qid: 'q1', score: 0.5 }, { qid: 'q3', metadata: { score: 2 } }, { qid: 'q9', score: 1 })],
    ['JSON by id', { q1: { score: 0.5 }, q3: { score: 2 }, q9: { score: 1 } }],
  ])('reads %s', async (_, content) => {
    const dataset = await importContent(SHEET);
    expect(await joinTo(dataset, content)).toMatchObject({ matched: 2, fields: ['score'], unknownIds: ['q9'] });
    expect(await metaOf(dataset)).toEqual({ ...TYPED, q1: { ...TYPED.q1, score: 0.5 }, q3: { ...TYPED.q3, score: 2 } });
  });

  test("takes the further columns from a dataset's own file, even without ids", async () => {
    const dataset = await importContent('question,context,answer\nWho?,Ada came.,Ada\n');
    const joined = await joinTo(dataset, 'question,context,answer,source\nWho?,Ada came.,Ada,diary\n');
    expect(joined).toMatchObject({ matched: 1, fields: ['source'] });
  });

  test('fills gaps, and changes a value only when told to', async () => {
    const dataset = await importContent(SHEET);
    await joinTo(dataset, 'id,Year\nq2,1999\nq3,2019\nq4,\n');
    expect(await keys(dataset, 'meta.year<2020')).toBe('q2 q3 q4');
    await expect(joinTo(dataset, 'id,new,year\nq1,x,unsure\n')).rejects.toThrow('from "2021" to "unsure"');
    expect((await metaOf(dataset)).q1).toEqual(TYPED.q1);

    const joined = await joinTo(dataset, 'id,year\nq1,unsure\n', { replace: true });
    expect(joined).toMatchObject({ replaced: 1, types: { year: 'text' } });
    expect((await core.call('datasets.get', dataset)).metadata[1]).toEqual({ name: 'year', type: 'text' });
    expect(await keys(dataset, 'meta.year:unsure,1999')).toBe('q1 q2');
    expect(hiddenRows(core)).toBe(0);
  });

  test.each([
    ['row,score\nq1,1\n', 'with --columns id=HEADER'],
    ['id,score\n1,1\n', 'has no id of a question'],
    ['id,score\nq1,1\nq1,2\n', 'comes again with another "score"'],
    ['id,score\nq1,\n', 'has no further field'],
    [
      `id,${Array.from({ length: 1001 }, (_, i) => `f${i}`)}\nq1${',1'.repeat(1001)}\n`,
      'at most 1,000 metadata fields',
    ],
  ])('refuses a bad file, and leaves nothing of it (%#)', async (content, message) => {
    await expect(joinTo(sheet, content)).rejects.toThrow(message);
    expect(await metaOf(sheet)).toEqual(TYPED);
    expect(hiddenRows(core)).toBe(0);
  });

  test('that a dead process left half done is never seen, and is cleared away', async () => {
    const other = openCore();
    const { id } = await other.run('datasets.import', { files: [file(SHEET)], name: 'sheet' });
    const [first] = await rowsOf({ id }, '', 'dataset', other);
    const { db } = other.workspace;
    transaction(db, () => new MetaWriter(db, id, 'dead').add(first.id, 'year', spell(1)));
    expect(await metaOf({ id }, other)).toEqual(TYPED);
    await other.close();
    const reopened = openCore(other.workspace.folder);
    await expect.poll(() => hiddenRows(reopened)).toBe(0);
  });

  test('can be undone by removing the field', async () => {
    const dataset = await importContent(SHEET);
    await joinTo(dataset, 'id,score\nq1,1\n');
    await core.call('metadata.remove', { datasetId: dataset.id, name: 'score' });
    expect(await metaOf(dataset)).toEqual(TYPED);
    expect(hiddenRows(core)).toBe(0);
  });
});

describe('metadata follows its questions', () => {
  test('into a split, where a text field stays text', async () => {
    const parts = await core.run('datasets.split', { datasetId: sheet.id, fraction: 0.5, names: ['rest', 'held'] });
    expect({ ...(await metaOf(parts[0])), ...(await metaOf(parts[1])) }).toEqual(TYPED);
  });

  test('into variants, also when it is joined later', async () => {
    const recipe = { techniques: ['swap'], target: 'question' };
    const made = await core.run('augment', { datasetId: sheet.id, name: 'swapped', recipe });
    await joinTo(made, 'id,score\nq1,1\nq2,2\nq3,3\nq4,4\n');
    const variants = await rowsOf(made, 'is:generated');
    expect(variants.length).toBeGreaterThan(0);
    for (const { key, meta } of variants) expect(meta).toEqual({ ...TYPED[key.slice(0, 2)], score: Number(key[1]) });
  });

  test('into a backup and the trash, and goes with them', async () => {
    const other = openCore();
    const { id } = await other.run('datasets.import', { files: [file(SHEET)], name: 'sheet' });
    await other.call('items.delete', { kind: 'dataset', id });
    const backup = await other.run('backup', { folder: join(tempFolder(), 'backup') });
    const copy = openCore(backup.folder);
    await copy.call('items.restore', { kind: 'dataset', id });
    expect(await metaOf({ id }, copy)).toEqual(TYPED);

    await other.call('trash.empty', {});
    await other.tidy();
    const left = 'SELECT (SELECT count(*) FROM meta_values) + (SELECT count(*) FROM meta_fields)';
    expect(other.workspace.db.prepare(left).pluck().get()).toBe(0);
  });
});
