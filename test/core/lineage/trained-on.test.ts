import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { narrowQuery } from '../../../src-main/domain/query/syntax.ts';
import { runExperiment } from '../../support/experiments.ts';
import { lineageWorkspace } from '../../support/lineage.ts';
import { addDataset, answered, digitPassages } from '../../support/training.ts';
import { cli, tempFolder } from '../../support/workspace.ts';

let core, from, datasetId, validationId, train, predict;
/** Trained on the 30 questions of `train`. */
let tuned;
let made = 0;

beforeAll(async () => {
  ({ core, from, datasetId, validationId, train, predict } = await lineageWorkspace());
  tuned = await train(datasetId);
});

const trainedOn = async (model, on) => (await core.call('runs.score', { id: await predict(model, on) })).trainedOn;
const dataset = (passages) => addDataset(core, `set ${++made}`, passages);
const augment = (id) =>
  core.run('augment', { name: `set ${++made}`, datasetId: id, recipe: { techniques: ['swap'], rate: 0.5 } });

describe('a model has learnt', () => {
  test('its training set, and nothing else', async () => {
    expect([await trainedOn(tuned, datasetId), await trainedOn(tuned, validationId)]).toEqual([30, 0]);
    expect(await trainedOn(from, datasetId)).toBe(0);
  });

  test('neither the unlabelled questions of its set, nor those that the leak check left out', async () => {
    const [unlabelled] = digitPassages('blank', 1);
    unlabelled.questions[0] = { ...unlabelled.questions[0], state: 'unlabelled', answers: [], spans: [] };
    const mixed = await dataset([...digitPassages('mixed', 5), unlabelled, ...digitPassages('a', 1)]);
    const model = await train(mixed, { validationId });
    expect([await trainedOn(model, mixed), await trainedOn(model, validationId)]).toEqual([5, 0]);
  });

  test('the same questions under other ids, in another case and spacing', async () => {
    const retyped = digitPassages('the', 12).map(({ text, questions: [{ key, answers }] }) => {
      const passage = ` ${text.toUpperCase().replaceAll(' ', '  ')}\n`;
      return {
        domain: 'x',
        title: '',
        text: passage,
        questions: [answered(`x${key}`, 'How  many?', passage, answers[0])],
      };
    });
    expect(await trainedOn(tuned, await dataset([...retyped, ...digitPassages('new', 5)]))).toBe(12);
  });

  test('the variants of its questions, and the originals of its variants, through a table and a split', async () => {
    const source = await dataset(digitPassages('source', 12));
    const augmented = await augment(source);
    expect(await trainedOn(await train(source), augmented.id)).toBe(augmented.questions);

    // Only the variants come back, with new ids and no word of their originals.
    const file = join(tempFolder(), 'variants.jsonl');
    await core.run('datasets.export', { datasetId: augmented.id, file });
    const rows = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const bare = rows
      .filter(({ id }) => id.includes('~'))
      .map(({ question, context, answers }, id) => JSON.stringify({ id, question, context, answers }));
    const again = join(tempFolder(), 'again.jsonl');
    writeFileSync(again, bare.join('\n'));
    const { id } = await core.run('datasets.import', { name: 'bare variants', files: [again] });
    const [part] = await core.run('datasets.split', { datasetId: id, fraction: 0.5, names: ['one', 'two'] });
    expect(part.questions).toBeGreaterThan(3);
    expect(await trainedOn(await train(part.id), source)).toBe(part.questions);
  });

  test('what its ancestors did, also once they and their data are gone, and as a copy of its folder', async () => {
    const first = await dataset(digitPassages('first', 6));
    const parent = await train(first);
    const child = await train(await dataset(digitPassages('second', 7)), { from: parent });
    const copy = join(tempFolder(), 'copy');
    cpSync((await core.call('models.get', { id: child })).checkpoint, copy, { recursive: true });
    for (const id of [parent, child]) await core.call('items.delete', { kind: 'model', id });
    await core.call('items.delete', { kind: 'dataset', id: first });
    await core.call('trash.empty', {});

    const both = await dataset([...digitPassages('first', 6), ...digitPassages('second', 9)]);
    expect(await trainedOn(copy, both)).toBe(13);
    expect(await trainedOn(await train(datasetId, { from: copy }), both)).toBe(13);
  });

  test('a question that was reworded for it, but not another on the same passage', async () => {
    const text = (year) => `Mara Lund built the mill in ${year}, and Otto sold it.`;
    const dev = await dataset(
      [1874, 1875, 1876].map((year) => ({
        domain: 'mills',
        title: '',
        text: text(year),
        questions: [answered(`q${year}`, 'Who built the mill?', text(year), 'Mara Lund')],
      })),
    );
    const write = async (question, passage, answer, from) => {
      const { spans } = answered('', question, passage, answer);
      const editedFrom = from && (await core.call('annotations.find', { datasetId: dev, key: from }));
      const input = { dataset: 'mine', question, passage: { text: passage }, spans, editedFrom };
      return (await core.call('annotations.addQuestion', input)).datasetId;
    };
    await write('By whom was it put up?', `Long ago, ${text(1874)}`, 'Mara Lund', 'q1874');
    await write('Who built this mill?', text(1875), 'Mara Lund');
    await write(
      'Who built the mill?',
      'Far to the north, by Lake Siljan, stands a sawmill of Per Holm.',
      'Per Holm',
      'q1876',
    );
    const mine = await write('Which man got rid of it?', text(1876), 'Otto', 'q1876');
    const runIds = [await predict(await train(mine), dev)];
    const { rows } = await core.call('questions.list', { selection: { runIds, query: 'trained:any' } });
    expect(rows.map(({ key }) => key)).toEqual(['q1874', 'q1875']);
  });

  test("nothing by a user's own column named original_id", async () => {
    const facts = ['Otters eat crabs.', 'Granite cools slowly underground.', 'Vienna has nine hundred trams.'];
    const passages = facts.map((text, i) => ({
      domain: 'x',
      title: '',
      text,
      questions: [answered(`${i}`, 'Of what?', text, text.split(' ')[0])],
    }));
    const file = join(tempFolder(), 'all.csv');
    for (const source of ['doc', '0']) {
      const rows = facts.map((text, i) => `${i},Of what?,${text},${text.split(' ')[0]},${source}`);
      writeFileSync(file, ['id,question,context,answer,original_id', ...rows].join('\n'));
      await core.run('datasets.import', { name: `from ${source}`, files: [file] });
    }
    expect(await trainedOn(await train(await dataset(passages.slice(0, 1))), await dataset(passages))).toBe(1);
  });
});

test('an ensemble, a vote and a re-imported export have learnt what their members did', async () => {
  const runIds = [await predict(from, datasetId), await predict(tuned, datasetId)];
  const vote = await core.run('vote', { name: 'vote', runIds });
  const file = join(tempFolder(), 'answers.json');
  await core.run('predictions.export', { runId: runIds[1], file });
  const { id } = await core.run('predictions.import', { name: 'again', datasetId, file });
  const imported = await core.call('runs.score', { id });
  expect([await trainedOn([from, tuned], datasetId), vote.trainedOn, imported.trainedOn]).toEqual([30, 30, 30]);

  const data = join(tempFolder(), 'data.json');
  await core.run('datasets.export', { datasetId, file: data });
  const copies = [];
  for (const name of ['copy', 'second copy'])
    copies.push((await core.run('datasets.import', { name, files: [data] })).id);
  const answers = join(tempFolder(), 'on-copy.json');
  await core.run('predictions.export', { runId: await predict(tuned, copies[0]), file: answers });
  const moved = await core.run('predictions.import', { name: 'moved', datasetId: copies[1], file: answers });
  const selection = { runIds: [moved.id], query: 'trained:any' };
  expect((await core.call('slices.summary', { selection })).questions).toBe(30);
});

test('on its own training set, no command gives a verdict', async () => {
  await predict(from, datasetId, 'before');
  const runIds = [core.idOf('run', 'before'), await predict(tuned, datasetId, 'after')];
  const { folder } = core.workspace;
  expect((await cli(folder, ['score', 'after'])).json).toMatchObject({ questions: 30, trainedOn: 30, unseen: null });
  const { json } = await cli(folder, ['compare', 'before', 'after']);
  expect(json).toMatchObject({ questions: 30, trainedOn: 30, scored: 0 });
  for (const metric of ['em', 'f1'])
    expect(json.pairs[0][metric]).toMatchObject({ delta: null, verdict: 'trained-on' });

  const [verdicts, ...others] = await core.call('report.sections', { selection: { runIds } });
  expect(verdicts.headline.text).toBe('No verdict on training questions');
  const shown = others.filter(({ tables }) => tables.length > 0).map(({ name }) => name);
  expect(shown).toEqual(['agreement', 'lengths', 'relations']);
});

test('where part was trained on, every figure is that of the rest, and leads to it', async () => {
  const fresh = digitPassages('fresh', 15);
  const mixed = await dataset([...digitPassages('the', 10), ...fresh]);
  const rest = await dataset(fresh);
  const runsOn = async (id) => [await predict(from, id), await predict(tuned, id)];
  const selection = { runIds: await runsOn(mixed), query: '' };
  const compared = await core.call('report.comparison', { selection });
  const alone = await core.call('report.comparison', { selection: { runIds: await runsOn(rest) } });
  expect(compared).toMatchObject({ questions: 25, trainedOn: 10, scored: 15, passages: 15 });
  expect(Object.values(compared.scores)).toEqual(Object.values(alone.scores));
  expect(compared.pairs[0].f1).toEqual(alone.pairs[0].f1);
  const { trainedOn, unseen } = await core.call('runs.score', { id: selection.runIds[1] });
  expect([trainedOn, unseen.questions]).toEqual([10, 15]);
  expect(unseen.f1).toBeCloseTo(Object.values(alone.scores)[1].f1.value, 9);

  const sections = await core.call('report.sections', { selection });
  expect(sections[0].warnings).toEqual(['Set aside 10 questions that a compared run learnt from.']);
  const links = sections.flatMap(({ tables }) =>
    tables.flatMap(({ rows }) => rows.flat().flatMap(({ link }) => link ?? [])),
  );
  for (const { terms, questions } of links) {
    const query = narrowQuery('', ...terms);
    expect((await core.call('slices.summary', { selection: { ...selection, query } })).questions, query).toBe(
      questions,
    );
  }
});

test('a robustness test leaves out what a model learnt', async () => {
  const input = { name: 'noisy', datasetId, models: [from, tuned], recipe: { techniques: ['swap'], rate: 0.5 } };
  const { rows } = await core.run('robustness', input);
  expect(rows[0].pairs).toBeGreaterThan(20);
  expect(rows[1]).toMatchObject({ pairs: 0, f1: null, trainedOn: 30 + rows[0].pairs });
});

describe('an experiment', () => {
  const resultsOn = async (id) => {
    const { name } = await core.call('datasets.get', { id });
    const start = (await core.call('models.get', { id: tuned })).name;
    const spec = {
      name: `on ${name}`,
      from,
      data: 'val',
      evaluate: [name],
      seeds: [1],
      stages: [{ skip: true }],
      rows: [{ name: 'start' }, { name: 'tuned', set: { from: start } }],
    };
    return core.call('experiments.results', { id: (await runExperiment(core, spec)).id });
  };

  test('judges on what none of its rows learnt, as the report does', async () => {
    const results = await resultsOn(await dataset([...digitPassages('the', 10), ...digitPassages('other', 14)]));
    expect(results).toMatchObject({ trainedOn: 10, questions: 14, passages: 14 });
    const selection = { runIds: results.rows.map(({ runIds }) => runIds[0]) };
    const { pairs, scores } = await core.call('report.comparison', { selection });
    expect(pairs[0].f1).toMatchObject(results.rows[1].gain.f1);
    expect(results.rows[0].f1.mean).toBeCloseTo(Object.values(scores)[0].f1.value, 9);
  });

  test('gives no verdict when nothing is left', async () => {
    const { rows } = await resultsOn(datasetId);
    expect(rows[1]).toMatchObject({ f1: null, gain: { f1: null, verdict: 'trained-on' } });
  });

  test("counts a passage's variants as that passage", async () => {
    const { id, questions } = await augment(await dataset(digitPassages('few', 6)));
    const results = await resultsOn(id);
    expect(questions).toBeGreaterThan(10);
    expect(results).toMatchObject({ questions, passages: 6 });
    expect(results.rows[1].gain.verdict).toBe('too-few');
  });
});
