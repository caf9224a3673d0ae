import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { narrowQuery } from '../../../../src-main/domain/query/syntax.ts';
import { addMills } from '../../../support/language-model-runs.ts';
import { cellOf } from '../../../support/report.ts';
import { openCore, tempFolder } from '../../../support/workspace.ts';

const core = openCore();
let mills, wrapped, better, whole, chatty;

beforeAll(async () => {
  mills = await addMills(core);
  wrapped = await mills.add('wrapped', ({ span }) => `The answer is ${span}.`);
  better = await mills.add('better', ({ gold }) => `The answer is ${gold}.`);
  whole = await mills.add('whole', ({ passage }) => `The passage says: ${passage}`);
  chatty = await mills.add(
    'chatty',
    ({ gold }) => `Having weighed all that the story tells of the mill, I would name ${gold}.`,
  );
});

const sectionsOf = (runIds, options = {}) => core.call('report.sections', { selection: { runIds }, options });
const compare = (...runIds) => core.call('report.comparison', { selection: { runIds } });
const keysOf = async (selection, order) =>
  (await core.call('questions.list', { selection, order })).rows.map(({ key }) => key);

test('wrapping the same answers in a sentence is called no loss anywhere, and F1 keeps its meaning', async () => {
  const sections = await sectionsOf([mills.spans, wrapped]);
  expect(sections[0].headline.text).toBe('wrapped against mills spans: 0.0 Contains, could be noise');
  expect(JSON.stringify(sections)).not.toContain('a real loss');
  expect(sections[1].tables[0].columns.slice(1, 4).map(({ label }) => label)).toEqual([
    'Contains',
    'Token recall',
    'Answer length',
  ]);
  expect(cellOf(sections[1], 'Answers that are not spans', 'wrapped', 'Not spans').value).toBe(40);
  expect(await compare(mills.spans, wrapped)).toMatchObject({
    leading: 'contains',
    pairs: [{ f1: { delta: expect.closeTo(-25), verdict: 'loss' }, contains: { delta: 0, verdict: 'noise' } }],
  });
  const [asked] = await sectionsOf([mills.spans, wrapped], { measure: 'f1' });
  expect(asked.warnings[0]).toContain('Go by Contains');
});

test('more right answers in the same wrapping are a real gain', async () => {
  for (const first of [mills.spans, wrapped])
    expect((await compare(first, better)).pairs[0].contains.verdict).toBe('gain');
});

test('quoting the passage is called no gain, be it bare or wrapped, always or when unsure, long or short', async () => {
  const short = await addMills(core, { filler: '', name: 'short' });
  const pairs = [
    [mills.spans, whole],
    [wrapped, await mills.add('bare', ({ passage }) => passage)],
    [wrapped, await mills.add('unsure', ({ span, gold, passage }) => (span === gold ? gold : passage))],
    [short.spans, await short.add('short whole', ({ passage }) => `So: ${passage}`)],
  ];
  for (const runIds of pairs) {
    const [{ contains, recall }] = (await compare(...runIds)).pairs;
    expect([contains.delta > 30, contains.verdict, recall.verdict]).toEqual([true, 'length', 'length']);
    const sections = await sectionsOf(runIds);
    expect(sections[0].headline.text).toContain('could come from answer length');
    expect(JSON.stringify(sections)).not.toContain('a real gain');
    // Nor is the run with short answers said to lose.
    expect(JSON.stringify(await sectionsOf(runIds.toReversed()))).not.toContain('a real loss');
  }
  const [{ headline }] = await sectionsOf([mills.spans, whole, wrapped]);
  expect(headline.text).toMatch(/^wrapped against/);
});

test('F1 leads for runs of spans, and where a few answers that are not spans are simply wrong', async () => {
  const leadingWith = async (name, odd, count) =>
    (await compare(mills.spans, await mills.add(name, ({ index, gold }) => (index < count ? odd(gold) : gold))))
      .leading;
  expect(await leadingWith('few wrong', () => 'nobody', 6)).toBe('f1');
  expect(await leadingWith('many wrong', () => 'nobody', 12)).toBe('contains');
  expect(await leadingWith('few wrapped', (gold) => `Surely ${gold}`, 6)).toBe('contains');

  const runIds = [mills.spans, await mills.add('all spans', ({ passage }) => passage)];
  expect((await compare(...runIds)).leading).toBe('f1');
  expect((await sectionsOf(runIds))[0].headline.text).toMatch(/F1, a real loss$/);
});

test('the queue starts with answers that need a reader, whose verdicts then count for every run', async () => {
  const selection = { runIds: [wrapped, await mills.add('wrapped again', ({ span }) => `The answer is ${span}`)] };
  const wrong = mills.mills.filter(({ span }) => span === 'Otto').map(({ index }) => `who-${index}`);
  expect(await keysOf({ ...selection, query: 'unjudged:any' })).toEqual(wrong);
  expect((await keysOf(selection, 'review')).slice(0, wrong.length)).toEqual(wrong);

  expect((await compare(mills.spans, chatty)).pairs[0].contains.verdict).toBe('length');
  for (const key of wrong) {
    const questionId = await mills.find(key);
    const { answers } = await core.call('questions.detail', { selection: { runIds: [chatty] }, id: questionId });
    expect(answers[0].unjudged).toBe(true);
    await core.call('annotations.accept', { questionId, text: answers[0].text });
  }
  const later = await mills.add(
    'later',
    ({ gold }) => `having weighed all that the story tells of the mill I would name ${gold}`,
  );
  for (const id of [chatty, later]) {
    expect((await compare(mills.spans, id)).pairs[0].contains.verdict).toBe('gain');
    expect((await core.call('runs.score', { id })).unjudged).toBe(40 - wrong.length);
  }
});

test('every figure leads to exactly its questions', async () => {
  const selection = { runIds: [mills.spans, wrapped, whole, chatty], query: '' };
  const cells = (await sectionsOf(selection.runIds)).flatMap(({ tables }) => tables.flatMap(({ rows }) => rows.flat()));
  const links = new Map(cells.flatMap(({ link }) => (link ? [[narrowQuery('', ...link.terms), link.questions]] : [])));
  expect([...links.keys()].join()).toMatch(/-contains:wrapped.*unjudged:chatty/);
  for (const [query, questions] of links) {
    expect((await core.call('slices.summary', { selection: { ...selection, query } })).questions, query).toBe(
      questions,
    );
  }
});

test('a corrected gold moves the scores, the filters, the order, the quote and the export', async () => {
  const questionId = await mills.find('who-3');
  const start = mills.mills[3].passage.indexOf('Otto');
  await core.call('annotations.correct', { questionId, edit: { action: 'replace', span: { start, end: start + 9 } } });
  const selection = { runIds: [wrapped], gold: 'corrected' };
  const score = (gold) => core.call('runs.score', { id: wrapped, query: 'id:who-3', gold });
  expect(await score('imported')).toMatchObject({ contains: 0, recall: 0 });
  expect(await score('corrected')).toMatchObject({ contains: 0, recall: 50, meanLength: 19 });
  expect(await keysOf({ ...selection, query: 'recall:50' })).toEqual(['who-3']);
  expect((await keysOf(selection, 'recall')).indexOf('who-3')).toBe(15);
  const { answers } = await core.call('questions.detail', { selection, id: questionId });
  expect(answers).toMatchObject([{ span: null, quote: { start, end: start + 4 }, recall: 50 }]);

  const file = join(tempFolder(), 'out.csv');
  await core.run('slices.export', { selection: { ...selection, query: 'id:who-3' }, file });
  expect(readFileSync(file, 'utf8').trim().split('\r\n')).toEqual([
    'id,domain,question,gold,wrapped answer,wrapped EM,wrapped F1,wrapped contains,wrapped token recall,wrapped answer length',
    'who-3,north,Who built the mill?,Otto sold,The answer is Otto.,0,40,0,50,19',
  ]);
});
