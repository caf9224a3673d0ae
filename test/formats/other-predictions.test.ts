import { beforeAll, describe, expect, test } from 'vitest';
import { readPredictions } from '../../src-main/store/answers.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';
import { csv, GUESSED, ORCHARD } from '../support/orchard.ts';
import { workbook } from '../support/workbook.ts';

const { core, file, importContent } = datasetBench();
const SCORED = { ...GUESSED, em: expect.closeTo(GUESSED.em), f1: expect.closeTo(GUESSED.f1) };
const BASE = csv('id,question,context,answer,start', (r) => [r.id, r.question, r.context, r.answer, r.start]);
const each = (toRow) => ORCHARD.map(toRow);
const stored = ({ id }) => [...readPredictions(core.workspace.db, id)];
const preview = (...files) => core.call('datasets.preview', { files });
let base;
let made = 0;
const importRun = (content, options = {}, datasetId = base.id) =>
  core.run('predictions.import', { file: { path: file(content), ...options }, datasetId, name: `r${++made}` });
beforeAll(async () => {
  base = await importContent(BASE);
});

const harness = ({ id, question, context, answer, start, guess }, doc_id) => ({
  doc_id,
  doc: { id, context, question, answers: { text: [answer], answer_start: [start] } },
  target: answer,
  resps: [[` ${guess}`], [['-7.5', 'False']]],
  filtered_resps: [` ${guess}`, ['-7.5', 'False']],
  exact: [{ id, prediction_text: guess }],
});
/** The last answer is at the first of its two occurrences, which is not the gold's. */
const pipeline = ({ id, context, guess }, i) => {
  const start = context.indexOf(guess);
  return { id, score: [0.9, 0.4, 0.2][i], start, end: start + guess.length, answer: guess };
};

test.each([
  ['a Kaggle submission', csv('id,PredictionString', (r) => [r.id, r.guess]), 'id'],
  ['lm-evaluation-harness', lines(...each(harness)), 'id'],
  ['columns', { id: each((r) => r.id), prediction: each((r) => r.guess) }, 'id'],
  [
    'a sheet with no ids',
    csv('question,context,answer,predicted_answer', (r) => [r.question, r.context, r.answer, r.guess]),
    'question',
  ],
  [
    'a fenced table',
    `Here it is:\n\n\`\`\`csv\n${csv('id,prediction', (r) => [r.id, r.guess])}\n\`\`\`\nAnything else?`,
    'id',
  ],
  ['a Markdown table', `| id | prediction |\n|---|:-:|\n${each((r) => `| ${r.id} | ${r.guess} |\n`).join('')}`, 'id'],
  [
    'columns that only say something of the answer',
    csv('id,query_id,answer,answer_explanation,generated_by,start', (r, i) => [r.id, i, r.guess, 'So.', 'me', '10:30']),
    'id',
  ],
  ['retrieved passages', each((r) => ({ id: r.id, prediction: r.guess, contexts: [r.context, 'More.'] })), 'id'],
  [
    'objects by id, with their questions',
    Object.fromEntries(each(({ id, question, context, guess }) => [id, { question, context, answer: guess }])),
    'id',
  ],
  ['questions alone', csv('Question,Response', (r) => [r.question.toUpperCase(), r.guess]), 'question'],
  [
    "ids that are not the dataset's",
    csv('id,question,context,prediction', (r, i) => [`o${3 - i}x`, r.question, ` ${r.context}`, r.guess]),
    'question',
  ],
])('%s', async (_, content, matchedBy) => {
  expect(await importRun(content)).toMatchObject({ ...SCORED, matchedBy, unknown: 0 });
});

test('the user chooses between "answer" and "response", and is told of NaN', async () => {
  const both = csv('id,answer,response', (r) => [r.id, r.guess, `It is ${r.guess}.`]);
  await expect(importRun(both)).rejects.toThrow('several columns of answers: answer, response');
  expect(await preview(file(both))).toMatchObject([{ holds: 'problem', table: { readAs: 'predictions' } }]);
  expect(await importRun(both, { columns: { answer: 'answer' } })).toMatchObject(SCORED);
  await expect(importRun('{"id": "o1", "answer": "x", "score": NaN}')).rejects.toThrow('has no NaN');
});

test('a score that says right or wrong is no confidence', async () => {
  const run = await importRun(csv('id,answer,score', (r, i) => [r.id, r.guess, i % 2]));
  expect(stored(run)).toMatchObject(Array(3).fill({ confidence: null }));
});

test.each([
  ['rows', lines(...each(pipeline))],
  ['objects by id', Object.fromEntries(each(pipeline).map(({ id, ...rest }) => [id, rest]))],
  ['lists by id', Object.fromEntries(each(pipeline).map(({ id, ...rest }) => [id, [rest]]))],
  [
    'rows with passages',
    each((r, i) => ({ question: r.question, context: r.context, ...pipeline(r, i), id: undefined })),
  ],
  ['offsets alone', each((r, i) => ({ ...pipeline(r, i), answer: undefined }))],
  ['inclusive offsets alone', each(pipeline).map(({ id, score, start, end }) => ({ id, score, start, end: end - 1 }))],
  [
    'dictionaries in cells',
    csv('id,prediction', (r, i) => [r.id, JSON.stringify({ ...pipeline(r, i), id: undefined }).replaceAll('"', "'")]),
  ],
])("the pipeline's offsets and confidence are kept: %s", async (_, content) => {
  const run = await importRun(content);
  expect(run).toMatchObject(SCORED);
  expect(stored(run)).toMatchObject([
    { confidence: 0.9 },
    { confidence: 0.4 },
    { confidence: 0.2, span: { start: 12, end: 18 } },
  ]);
});

test('offsets that do not hold the answer are passed over, and so are logits', async () => {
  const run = await importRun(csv('id,answer,start,score', (r, i) => [r.id, r.guess, 2, [7.5, 0.5, -3][i]]));
  expect(stored(run)).toMatchObject(Array(3).fill({ span: null, confidence: null }));
});

test("Simple Transformers' lists are the n-best, with no made-up probability", async () => {
  const run = await importRun(each(({ id, guess }) => ({ id, answer: [guess, 'here'] })));
  expect(run).toMatchObject(SCORED);
  expect(stored(run)[1]).toMatchObject({
    confidence: null,
    nbest: ['in 1962', 'here'].map((text) => ({ text, probability: null })),
  });
});

test('columns can be chosen, also by path, and the refusals say how', async () => {
  const content = lines(...each((r) => ({ nr: r.id, body: { choices: [{ message: { content: r.guess } }] } })));
  await expect(importRun(content)).rejects.toThrow(/nr, body.choices, .*--columns answer=HEADER/);
  const answer = 'body.choices.0.message.content';
  await expect(importRun(content, { columns: { answer } })).rejects.toThrow(/neither ids nor questions/);
  expect(await importRun(content, { columns: { id: 'NR', answer } })).toMatchObject(SCORED);
  const [shown] = await preview({ path: file(content), readAs: 'predictions', columns: { id: 'nr', answer } });
  expect(shown).toMatchObject({ holds: 'predictions', examples: [{ name: 'o1', text: 'Odile Marsh' }, {}, {}] });
});

describe('matching by question', () => {
  const twice = squad(
    ['Bo rows.', qa('a', 'Who?', ['Bo', 0]), qa('b', 'Who?', ['Bo', 0]), qa('c', 'Does what?', ['rows', 3])],
    ['Al bails.', qa('d', 'Who?', ['Al', 0])],
  );

  test('like questions take the answers in order, and each passage its own', async () => {
    const { id } = await importContent(twice);
    const run = await importRun(
      'question,context,pred\nWho?,Al bails.,Al\nWho?,Bo rows.,Bo\nWho?,Bo rows.,rows\nWhy?,Bo rows.,x\n',
      {},
      id,
    );
    expect(stored(run).map(({ key, text }) => key + text)).toEqual(['aBo', 'brows', 'dAl']);
    expect(run).toMatchObject({ missingIds: ['c'], unknownIds: ['“Why?” (row 5)'] });
  });

  test('without passages, a question that is asked of several is left out', async () => {
    const { id } = await importContent(twice);
    expect(await importRun('question,pred\nWho?,Al\nDoes what?,rows\n', {}, id)).toMatchObject({
      answered: 1,
      unknown: 1,
    });
  });

  test("row numbers are not taken for the dataset's ids", async () => {
    const { id } = await importContent(BASE.replaceAll('\no', '\n'));
    expect(
      await importRun(
        csv('id,question,pred', (r, i) => [i, r.question, r.guess]),
        {},
        id,
      ),
    ).toMatchObject(SCORED);
  });

  test("another dataset's questions are refused", async () => {
    await expect(importRun('question,pred\nWho flies?,Al\n')).rejects.toThrow(/none of its questions is one of/);
  });
});

describe('a sheet with golds and answers', () => {
  const SHEET = csv(
    'Question,Passage,Answer,Answer 2,Answer (GPT-4),bert_answer,bert_score,Short answer,llama',
    (r) => [...[r.question, r.context, r.answer, r.answer], ...[r.guess, r.answer, 0.5, 'short', r.guess]],
  );

  test('becomes a dataset and its runs, and no model adds a gold', async () => {
    const { name, runs, all } = await importContent(SHEET);
    expect(all.map(({ answers }) => answers)).toEqual(each(({ answer }) => [answer]));
    expect(runs).toMatchObject([
      { ...SCORED, name: `${name}-Answer-GPT-4` },
      { em: 100, name: `${name}-bert_answer` },
    ]);
    expect(runs.map((run) => stored(run)[0].confidence)).toEqual([null, 0.5]);
  });

  test('its runs can be chosen, or left out', async () => {
    expect((await importContent(SHEET, { runs: ['Llama'] })).runs).toMatchObject([SCORED]);
    expect(await importContent(SHEET, { runs: [] })).toMatchObject({ runs: [], all: [{}, { answers: ['1962'] }, {}] });
    await expect(importContent(SHEET, { runs: ['mistral'] })).rejects.toThrow('no column named "mistral"');
    await expect(importRun(SHEET)).rejects.toThrow('several columns of answers: Answer (GPT-4), bert_answer');
  });

  test('beside a gold, "answer" is a model\'s; beside a mark, it is the gold', async () => {
    const sheet = (header, gold) =>
      csv(`question,context,answer,${header}`, (r) => [r.question, r.context, r.guess, gold(r)]);
    expect((await importContent(sheet('ground_truth', (r) => r.answer))).runs).toMatchObject([SCORED]);
    const marked = await importContent(sheet('correct_answer', () => 'TRUE'));
    expect(marked).toMatchObject({ runs: [], all: [{}, { answers: ['in 1962'] }, {}] });
  });

  test("in a workbook, a model's answer takes its passage's spelling, and a second gold's row does not blank it", async () => {
    const date = { value: 45721, format: 'd-mmm' };
    const rows = [
      ['question', 'context', 'gold', 'prediction'],
      ['When?', 'We pick on March 5.', date, date],
      ['When?', 'We pick on March 5.', 'on March 5', null],
    ];
    expect(stored((await importContent(await workbook({ Sheet: rows }))).runs[0])).toMatchObject([{ text: 'March 5' }]);
  });

  test("with no golds, plain offsets are the model's", async () => {
    const rows = each((r, i) => ({
      question: r.question,
      context: r.context,
      ...pipeline(r, i),
      answer: undefined,
      pred: r.guess,
    }));
    const dataset = await importContent(rows);
    expect(dataset.unlabelled).toBe(3);
    expect(stored(dataset.runs[0])[2]).toMatchObject({ confidence: 0.2, span: { start: 12, end: 18 } });
  });

  test('a run that cannot be read leaves no dataset', async () => {
    const before = await core.call('datasets.list', {});
    const rows = each(({ question, context, answer }) => ({ question, context, answer, prediction: { odd: [] } }));
    await expect(importContent(rows, { runs: ['prediction'] })).rejects.toThrow('the answer has no text');
    expect(await core.call('datasets.list', {})).toEqual(before);
  });

  test('is previewed as predictions when its dataset is there, or comes with it', async () => {
    const sheet = (context) =>
      file(csv('question,context,answer,pred', (r) => [r.question, context(r), r.answer, r.guess]));
    const known = sheet((r) => r.context);
    const fresh = sheet((r) => `${r.context} So they say.`);
    const [shown] = await preview(known);
    expect([shown.holds, shown.matches[0]]).toMatchObject(['predictions', { ids: 3, by: 'question' }]);
    expect(await preview(fresh)).toMatchObject([{ holds: 'dataset', table: { runs: ['pred'] } }]);
    expect(await preview(fresh, file(BASE))).toMatchObject([{ holds: 'predictions' }, { holds: 'dataset' }]);
  });
});
