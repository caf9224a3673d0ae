import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src-main/formats/limits.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';
import { csv, GOLDS, ORCHARD } from '../support/orchard.ts';

const { core, file, importContent, importRun } = datasetBench();
const golds = ({ all }) => all.map(({ state, answers, spans }) => ({ state, answers, spans }));
const states = ({ all }) => all.map(({ state }) => state);
const each = (toRow) => ORCHARD.map(toRow);
const columnsOf = (toColumn) =>
  Object.fromEntries(
    ['id', 'question', 'context', 'answer', 'start'].map((key) => [key, toColumn(each((row) => row[key]))]),
  );

test.each([
  ['answer,consensus,label', () => ['yes', '[]']],
  ['answer,correct_answer,answer_page', (r) => ['B', r.start]],
  ['answer,answer_sentence,generated_by', (r) => [r.context, 'me']],
  ['answer_text,ground_truth,note', (r) => [`It is ${r.answer}.`, '']],
])('the columns %s leave the first as the gold, and make no run', async (headers, others) => {
  const dataset = await importContent(
    csv(`question,context,start,${headers}`, (r) => [r.question, r.context, r.start, r.answer, ...others(r)]),
  );
  expect([golds(dataset), dataset.runs]).toEqual([GOLDS, []]);
});

test("a chunk's place in its document is no answer, and neither is a discarded response", async () => {
  const chunks = csv('question,context,start,end', (r, i) => [
    r.question,
    r.context,
    i * 99,
    i * 99 + r.context.length,
  ]);
  expect(states(await importContent(chunks))).toEqual(Array(3).fill('unlabelled'));
  const responses = each(({ question, context, start, end }) => ({
    fields: { question, context },
    responses: { span: [{ value: [{ start, end }], status: start === ORCHARD[0].start ? 'discarded' : 'submitted' }] },
  }));
  expect(states(await importContent(responses))).toEqual(['unlabelled', 'answered', 'answered']);
});

describe('answers that are only offsets', () => {
  const prodigy = ({ question, context, start, end }) => ({
    text: context,
    question,
    _task_hash: start,
    tokens: [{ text: context[0], start: 0, end: 1, id: 0 }],
    spans: [{ start, end, token_start: 1, token_end: 2, label: 'ANSWER' }],
    answer: 'accept',
  });
  const doccano = ({ id, question, context: text, start, end }) => ({ id, text, question, label: [[start, end, 'A']] });
  const argilla = ({ id, question, context, start, end }) => ({
    id,
    question,
    context,
    'where.responses': [[{ start, end, label: 'A' }], [{ start: 0, end: 3, label: 'A' }]],
    'where.responses.users': ['ada', 'ben'],
    'where.responses.status': ['submitted', 'discarded'],
  });

  test.each([
    ['Prodigy', lines(...each(prodigy))],
    ['doccano', lines(...each(doccano))],
    [
      "doccano's entities",
      each(({ question, context: text, start, end }) => ({
        text,
        question,
        entities: [{ id: 7, label: 'A', start_offset: start, end_offset: end }],
      })),
    ],
    ["Argilla's flat records", lines(...each(argilla))],
    [
      "Argilla's nested records",
      each(({ id, question, context, start, end }) => ({
        id,
        fields: { question, context },
        responses: { where: [{ value: [{ start, end, label: 'A' }], user_id: 'ada' }] },
      })),
    ],
    [
      'start and end columns',
      csv('question,context,Answer start,Answer end', (r) => [r.question, r.context, r.start, r.end]),
    ],
    ['a pair', csv('question,context,span', (r) => [r.question, r.context, `(${r.start}, ${r.end})`])],
    ['tuples', csv('question,text,label', (r) => [r.question, r.context, `[(${r.start}, ${r.end}, 'A')]`])],
    [
      "NewsQA's CSV",
      csv('story_id,question,answer_char_ranges,story_text', (r) => {
        const range = `${r.start}:${r.end}`;
        return ['s', r.question, `${range}|0:3,${range}|None`, r.context];
      }),
    ],
    [
      "NewsQA's JSON",
      {
        data: each(({ question: q, context: text, start: s, end: e }) => ({
          storyId: 's',
          text,
          questions: [{ q, answers: [{ sourcerAnswers: [{ s: 0, e: 3 }] }], consensus: { s, e } }],
        })),
      },
    ],
  ])('%s', async (_, content) => {
    const dataset = await importContent(content);
    expect(golds(dataset)).toEqual(GOLDS);
    expect(dataset).toMatchObject({ repaired: 0, flagged: 0, runs: [] });
  });

  test("Prodigy's ignored and rejected tasks are unlabelled, and an accepted one with no span has no answer", async () => {
    const [task] = each(prodigy);
    const others = [{ answer: 'ignore', spans: [] }, { answer: 'reject' }, { spans: [] }];
    const content = lines(task, ...others.map((other, i) => ({ ...task, question: `Q${i}?`, ...other })));
    for (const blank of [undefined, 'unanswerable']) {
      expect(states(await importContent(content, { blank }))).toEqual([
        'answered',
        'unlabelled',
        'unlabelled',
        'unanswerable',
      ]);
    }
  });

  test('a task that nobody has labelled stays so, however many come first', async () => {
    const unseen = Array.from({ length: 120 }, (_, id) => ({ ...doccano(ORCHARD[0]), id, label: [] }));
    expect(await importContent(lines(...unseen, ...each(doccano)))).toMatchObject({ unlabelled: 120, answered: 3 });
  });

  test('a label that is a class is no answer', async () => {
    const dataset = await importContent(csv('question,context,label', (r, i) => [r.question, r.context, i % 2]));
    expect(dataset).toMatchObject({ unlabelled: 3, files: [{ columns: { answer: null } }] });
  });

  test("NewsQA's validators overrule its labellers, and a range loses the space at its end", async () => {
    const { all } = await importContent(
      [
        'question,answer_char_ranges,is_question_bad,validated_answers,story_text',
        'A?,None|None,0.0,,Figs ripen late.',
        'B?,0:5|5:11|None,0.0,"{""5:11"": 2, ""none"": 1}",Figs ripen late.',
        'C?,0:5|5:11,?,"{""none"": 2}",Figs ripen late.',
        'D?,None|None,1.0,,Figs ripen late.\n',
      ].join('\n'),
    );
    expect(all.map(({ state, marked }) => [state, ...marked])).toEqual([
      ['unanswerable'],
      ['answered', 'ripen'],
      ['unanswerable'],
      ['unlabelled'],
    ]);
  });

  test.each([
    ['inclusive ends', 0, -1],
    ['counting from 1, as R does', 1, 0],
  ])('%s are told from the edges of words', async (_, toStart, toEnd) => {
    const dataset = await importContent(
      csv('question,context,start,end', (r) => [r.question, r.context, r.start + toStart, r.end + toEnd]),
    );
    expect(golds(dataset)).toEqual(GOLDS);
    expect(dataset.repaired).toBe(3);
  });

  test("doccano's UTF-16 units are told from code points", async () => {
    const { all } = await importContent(
      lines({ text: '🍐🍐 ripen in autumn', question: 'When?', label: [[14, 20, 'A']] }),
    );
    expect(all[0].marked).toEqual(['autumn']);
  });

  test('word numbers are refused', async () => {
    const content = csv('question,context,start,end', (r) => [r.question, r.context, 2, 6]);
    await expect(importContent(content)).rejects.toThrow(/cannot be counting characters/);
  });
});

describe('layouts of JSON', () => {
  const row = ({ id, question, context, answer, start }) => ({ id, question, context, answer, start });
  const nested = ({ id, question, context, answer, start }) => ({
    by: { id: 'ada', age: 30 },
    item: { id, question, context, answers: { text: [answer], answer_start: [start] } },
  });

  test.each([
    ["pandas' columns", columnsOf((cells) => ({ ...cells }))],
    ['lists', columnsOf((cells) => cells)],
    ["pandas' split", { columns: Object.keys(row(ORCHARD[0])), index: [0, 1, 2], data: each(row).map(Object.values) }],
    ["pandas' index", { ...each(row) }],
    ['rows by id', Object.fromEntries(each(row).map(({ id, ...rest }) => [id, rest]))],
    ['a list under another key', { total: 3, rows: each((r) => ({ row_idx: 0, row: row(r) })) }],
    ['nested fields', lines(...each(nested))],
    [
      'nested fields in Parquet',
      new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'doc', data: each(row), type: 'JSON' }] })),
    ],
  ])('%s', async (_, content) => {
    const dataset = await importContent(content);
    expect(golds(dataset)).toEqual(GOLDS);
    expect(dataset.all.map(({ key }) => key)).toEqual(['o1', 'o2', 'o3']);
  });

  test('columns without offsets flag the answer that occurs twice', async () => {
    const dataset = await importContent({ ...columnsOf((cells) => ({ ...cells })), start: undefined });
    expect(dataset).toMatchObject({ answered: 3, flagged: 1, all: [{}, {}, { note: { outcome: 'flagged' } }] });
  });

  test("passages that list their questions, as CMRC's do", async () => {
    const qas = [
      { query_id: 'a', query_text: '谁种梨树？', answers: ['周婆婆'] },
      { query_id: 'b', query_text: '几棵？', answers: [12, '12棵'] },
    ];
    const { all } = await importContent([{ id: 'p', title: '果园', context_text: '周婆婆种了12棵梨树。', qas }]);
    expect(all).toMatchObject([
      { key: 'a', text: '谁种梨树？', marked: ['周婆婆'] },
      { key: 'b', marked: ['12', '12棵'] },
    ]);
  });

  test('any field can be chosen by its path, and the preview offers them', async () => {
    const content = lines(
      ...each((r) => ({
        in: { ask: r.question, docs: [{ body: 'Not this.' }, { body: r.context }] },
        out: [r.answer, r.start],
      })),
    );
    const [{ table }] = await core.call('datasets.preview', { files: [file(content)] });
    expect(table.headers).toEqual(['in.ask', 'in.docs', 'in.docs.0.body', 'out']);
    const columns = { question: 'in.ask', passage: 'in.docs.1.body', answer: 'out.0', start: 'out.1' };
    expect(golds(await importContent(content, { columns }))).toEqual(GOLDS);
  });

  test('columns of different lengths, and too many cells, are refused', async () => {
    const columns = columnsOf((cells) => cells);
    await expect(importContent({ ...columns, answer: ['one'] })).rejects.toThrow('3 in "id", 1 in "answer"');
    const { columnWiseCells } = LIMITS;
    LIMITS.columnWiseCells = 10;
    await expect(importContent(columns).finally(() => (LIMITS.columnWiseCells = columnWiseCells))).rejects.toThrow(
      /past the limit .* a row a line/,
    );
  });
});

test('an offset near one of two far-apart occurrences is repaired, and one between them is flagged', async () => {
  const passage = `The crop fell by 12% in June.${' It was a dry year.'.repeat(8)} Prices rose by 12% too.`;
  const { all } = await importContent(
    squad([passage, qa('near', 'A?', ['12%', 15]), qa('between', 'B?', ['12%', 60])]),
  );
  expect(all).toMatchObject([
    { spans: [{ start: 17, end: 20 }], note: { outcome: 'repaired' } },
    { spans: [], note: { outcome: 'flagged' } },
  ]);
});

test('SQuAD 2.0 without is_impossible scores as the official scorer does', async () => {
  const paragraphs = each((r) => [r.context, qa(r.id, r.question, [r.answer, r.start])]);
  paragraphs[0].push(qa('o4', 'Who sells them?'));
  const { id } = await importContent({ ...squad(...paragraphs), version: 'v2.0' });
  const answers = Object.fromEntries(each(({ id, answer }) => [id, answer]));
  expect(await importRun(id, { ...answers, o4: 'Odile' })).toMatchObject({ answered: 4, em: 75, f1: 75 });
});

describe('encodings', () => {
  const TABLE = 'question\tcontext\tanswer\r\nWho?\tZoé – “the cook” – paid €3.\tZoé\r\nHow much?\tIt cost €3.\t€3\r\n';
  const utf16 = Buffer.from(`\uFEFF${TABLE}`, 'utf16le');
  const WESTERN = { '–': '\x96', '“': '\x93', '”': '\x94', '€': '\x80' };
  const western = Buffer.from(
    TABLE.replace(/[–“”€]/g, (sign) => WESTERN[sign]),
    'latin1',
  );

  test.each([
    ['UTF-16 with a byte-order mark', utf16, undefined],
    ['big-endian UTF-16', Buffer.from(utf16).swap16(), undefined],
    ['a mark, whatever is named', utf16, 'windows-1251'],
    ['a named encoding', western, 'CP1252'],
    ['named UTF-16 with no mark', utf16.subarray(2), 'utf-16le'],
  ])('%s opens', async (_, content, encoding) => {
    expect((await importContent(content, { encoding })).all).toMatchObject([
      { passage: 'Zoé – “the cook” – paid €3.', marked: ['Zoé'] },
      { marked: ['€3'] },
    ]);
  });

  test('another is never guessed, and the refusal says how to name it', async () => {
    await expect(importContent(western)).rejects.toThrow(/not UTF-8 text.*--encoding, such as windows-1252/);
    await expect(importContent(western, { encoding: 'klingon' })).rejects.toThrow('"klingon" is not an encoding');
    await expect(importContent(utf16.subarray(0, -1))).rejects.toThrow(/not UTF-16LE text/);
    expect(await core.call('datasets.preview', { files: [file(western)] })).toMatchObject([{ needsEncoding: true }]);
  });
});
