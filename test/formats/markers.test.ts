import { expect, test } from 'vitest';
import { readPredictions } from '../../src-main/store/answers.ts';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';

const { core, importContent, importRun } = datasetBench();
const PASSAGE = 'Ines rows, and Bo steers.';
const NONE = ['CANNOTANSWER', 26];
const quac = (...questions) => squad([`${PASSAGE} CANNOTANSWER`, ...questions]);
const golds = ({ all }) => all.map(({ state, answers, marked }) => [state, answers, marked]);

test("QuAC's marker leaves the passage, and is no answer as a gold or a prediction", async () => {
  const dataset = await importContent(quac(qa('a', 'Who?', ['Ines', 0]), qa('b', 'Why?', NONE)), {
    blank: 'unlabelled',
  });
  expect(dataset).toMatchObject({ answered: 1, unanswerable: 1, flagged: 0, scoring: 'squad2' });
  expect(dataset.all.map(({ passage }) => passage)).toEqual([PASSAGE, PASSAGE]);
  for (const b of ['', 'CANNOTANSWER']) {
    expect(await importRun(dataset.id, { a: 'Ines', b })).toMatchObject({ em: 100, f1: 100 });
  }
  const nbest = ['Ines', 'CANNOTANSWER'].map((text) => ({ text, probability: 0.5 }));
  const run = await importRun(dataset.id, { a: nbest });
  expect([...readPredictions(core.workspace.db, run.id)]).toMatchObject([{ nbest: [{ text: 'Ines' }, { text: '' }] }]);
});

test('among several labels the majority decides, and a tie is no answer', async () => {
  const dataset = await importContent(
    quac(qa('a', 'Who?', ['Ines', 0], NONE, ['Bo', 15]), qa('b', 'Why?', ['Ines', 0], NONE)),
  );
  expect(golds(dataset)).toEqual([
    ['answered', ['Ines', 'Bo'], ['Ines', 'Bo']],
    ['unanswerable', [], []],
  ]);
});

test("SubjQA's table has (start, end), tokenised answers, and spans that run into the marker", async () => {
  const row = (id, answer, place) => `${id},Q${id}?,"Bo rows, and Bo steers. ANSWERNOTFOUND","${answer}","(${place})"`;
  const table = [
    'q_review_id,question,review,human_ans_spans,human_ans_indices',
    row('a', 'Bo', '13, 15'),
    row('b', 'rows , and', '3, 12'),
    row('c', 'steers . ANSWERNOTFOUND', '16, 38'),
    row('d', 'ANSWERNOTFOUND', '24, 38'),
  ];
  const dataset = await importContent(table.join('\n'));
  expect(dataset).toMatchObject({ flagged: 0, repaired: 0 });
  expect(dataset.all[0]).toMatchObject({ key: 'a', spans: [{ start: 13, end: 15 }] });
  expect(golds(dataset).slice(1)).toEqual([
    ['answered', ['rows , and'], ['rows, and']],
    ['answered', ['steers .'], ['steers.']],
    ['unanswerable', [], []],
  ]);
});

test.each([
  ['MRQA', lines({ context: PASSAGE, qas: [{ question: 'Why?', answers: ['CANNOTANSWER'] }] })],
  ['rows', lines({ context: PASSAGE, question: 'Why?', answers: { text: ['ANSWERNOTFOUND'], answer_start: [26] } })],
])('a marker is read in a copy as %s, whose passages lack it', async (_, content) => {
  expect(await importContent(content)).toMatchObject({ unanswerable: 1, flagged: 0 });
});

test('in a passage about QuAC, the word is an answer like any other', async () => {
  const dataset = await importContent(squad(['QuAC adds CANNOTANSWER to it.', qa('a', 'What?', ['CANNOTANSWER', 10])]));
  expect(golds(dataset)).toEqual([['answered', ['CANNOTANSWER'], ['CANNOTANSWER']]]);
  expect(await importRun(dataset.id, { a: 'CANNOTANSWER' })).toMatchObject({ em: 100 });
});
