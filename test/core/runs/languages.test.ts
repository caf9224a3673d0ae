import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { scoringRunners } from '../../../src-main/core/runs/rescore.ts';
import { datasetBench } from '../../support/datasets.ts';
import { ARABIC, CHINESE, CHINESE_ANSWERS, HINDI, KOREAN } from '../../support/languages.ts';
import { addDataset, addRun, quietJob } from '../../support/runs.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { cli, openCore, root, tempFolder } from '../../support/workspace.ts';

const near = (figure) => expect.closeTo(figure, 2);
const keysOf = async (core, datasetId, query, runIds = []) =>
  (await core.call('questions.list', { selection: { datasetId, runIds, query } })).rows.map(({ key }) => key);

async function chinese() {
  const core = openCore();
  const dataset = await addDataset(core, 'zh', CHINESE);
  const run = await addRun(core, dataset, 'run', CHINESE_ANSWERS);
  return {
    core,
    dataset,
    run,
    score: (part = {}) => core.call('runs.score', { id: run.id, ...part }),
    rescore: (scoring) => core.run('datasets.rescore', { datasetId: dataset.id, scoring }),
    idOf: (key) => core.call('annotations.find', { datasetId: dataset.id, key }),
  };
}

const stored = ({ workspace: { db } }) =>
  ['answers', 'question_facts', 'verdicts', 'runs'].map((table) => db.prepare(`SELECT * FROM ${table}`).all());

describe('scoring', () => {
  test("Chinese gets the figures of MLQA's scorer, and of CMRC's", async () => {
    const { score, rescore } = await chinese();
    const figures = { em: near(33.333), f1: 75, ceiling: { em: 100, f1: 100 } };
    expect(await score()).toMatchObject({ scoring: 'mlqa-zh', ...figures, kinds: { long: 1, surface: 1, short: 1 } });
    await rescore('cmrc');
    expect(await score()).toMatchObject({ scoring: 'cmrc', ...figures });
  });

  test("Korean gets KorQuAD's figures, and a ceiling that is not below the run", async () => {
    const core = openCore();
    const dataset = await addDataset(core, 'ko', KOREAN);
    const { id } = await addRun(core, dataset, 'run', { k1: '서미래가', k2: '1902년' });
    const ceiling = { em: 100, f1: 100, unreachable: 0 };
    expect(await core.call('runs.score', { id })).toMatchObject({
      scoring: 'korquad',
      em: 50,
      f1: near(92.857),
      ceiling,
    });
    await core.run('datasets.rescore', { datasetId: dataset.id, scoring: 'squad1' });
    expect(await core.call('runs.score', { id })).toMatchObject({ em: 50, f1: 50, ceiling });
  });

  test('a vote, a correction and a relation between runs go by the rules', async () => {
    const { core, dataset, run, score, idOf, rescore } = await chinese();
    const other = await addRun(core, dataset, 'other', { z1: '答案是学生', z2: '大米' });
    const third = await addRun(core, dataset, 'third', { z1: '学生', z2: '丝绸和大米' });
    const voted = await core.run('vote', { name: 'vote', runIds: [other.id, run.id, third.id] });
    expect(await keysOf(core, dataset.id, 'right:vote', [voted.id])).toEqual(['z2']);
    const span = { start: CHINESE[2][1].indexOf('的山脚下'), end: CHINESE[2][1].indexOf('，') };
    await core.call('annotations.correct', { questionId: await idOf('z3'), edit: { action: 'replace', span } });
    expect((await score({ gold: 'corrected', query: 'id:z3' })).f1).toBeCloseTo(600 / 7);
    await rescore('jsquad');
    expect(await keysOf(core, dataset.id, 'id:z1 relation@third@other:long', [third.id, other.id])).toEqual(['z1']);
    await rescore('squad1');
    expect((await score({ gold: 'corrected', query: 'id:z3' })).f1).toBe(0);
  });

  test('validation scores as a run does', async () => {
    const { core, dataset } = await chinese();
    const from = await writeTinyModel(tempFolder());
    const train = await addDataset(core, 'ko', KOREAN);
    const settings = { maxSteps: 1, batchSize: 1 };
    const model = await core.run('train', {
      name: 'tuned',
      from,
      datasetId: train.id,
      validationId: dataset.id,
      settings,
    });
    await core.run('predict', { name: 'own', models: [model.id], datasetId: dataset.id });
    const { f1 } = await core.call('runs.score', { id: core.idOf('run', 'own') });
    expect(f1).toBeGreaterThan(0);
    expect(model.best.f1).toBeCloseTo(f1);
  });

  test('exports carry the rules, and say that some questions have no answer', async () => {
    const { core, exportDataset, importFiles } = datasetBench();
    const { id } = await addDataset(core, 'zh', [
      ...CHINESE,
      ['zh', '河水很浅。', [['z4', '谁来了？', 'unanswerable']]],
    ]);
    await core.run('datasets.rescore', { datasetId: id, scoring: 'cmrc' });
    for (const format of ['squad', 'jsonl', 'csv', 'mrqa']) {
      const file = await exportDataset(id, format);
      if (format === 'squad') expect(readFileSync(file, 'utf8')).toMatch(/"v2.0"[^]*"is_impossible":true/);
      expect(await importFiles(file)).toMatchObject({ scoring: 'cmrc', unanswerable: 1 });
    }
  });
});

describe('a change of rules', () => {
  test('loses nothing on the way there and back: not an acceptance, its undo, or a run in the trash', async () => {
    const { core, dataset, score, rescore, idOf } = await chinese();
    await rescore('squad1');
    const spare = await addRun(core, dataset, 'spare', CHINESE_ANSWERS);
    const questionId = await idOf('z1');
    for (const text of ['木匠周南星。', '木匠周南星']) await core.call('annotations.accept', { questionId, text });
    await core.call('annotations.accept', { questionId: await idOf('z3'), text: '山脚下' });
    await core.call('items.delete', { kind: 'run', id: spare.id });
    const before = stored(core);

    await rescore('mlqa-zh');
    expect((await score()).adjudicated).toMatchObject({ em: 100, f1: 100 });
    await rescore('squad1');
    expect(stored(core)).toEqual(before);

    await rescore('mlqa-zh');
    await core.call('annotations.undo', {});
    expect((await score()).adjudicated.em).toBeCloseTo(66.667);
    await core.call('items.restore', { kind: 'run', id: spare.id });
    expect(await core.call('runs.list', {})).toMatchObject([{ f1: 75 }, { f1: 75 }]);
  });

  test('takes splits and variants along, but for one with rules of its own', async () => {
    const { core, dataset, rescore } = await chinese();
    const [rest, held] = await core.run('datasets.split', {
      datasetId: dataset.id,
      fraction: 0.3,
      names: ['rest', 'held'],
    });
    await core.run('augment', { name: 'more', datasetId: rest.id, recipe: { techniques: ['delete'], rate: 0.3 } });
    await core.run('datasets.rescore', { datasetId: held.id, scoring: 'jsquad' });
    expect(await rescore('cmrc')).toMatchObject({ followed: ['rest', 'more'] });
    const all = await core.call('datasets.list', {});
    expect(all.map(({ scoring }) => scoring)).toEqual(['cmrc', 'cmrc', 'jsquad', 'cmrc']);
  });

  test('is refused while a run is being made, and changes nothing when it is stopped', async () => {
    const { core, dataset, rescore } = await chinese();
    const making = addRun(core, dataset, 'late', CHINESE_ANSWERS);
    const run = (job) =>
      scoringRunners['datasets.rescore'].run(core.workspace, { datasetId: dataset.id, scoring: 'squad1' }, job);
    await expect(run(quietJob())).rejects.toThrow('cannot change yet');
    await making;

    const before = stored(core);
    const stopped = () => {
      throw new Error('stopped');
    };
    await expect(run({ ...quietJob(), report: stopped })).rejects.toThrow('stopped');
    expect(stored(core)).toEqual(before);
    expect((await rescore('squad1')).runs).toMatchObject([{ f1: 0 }, { f1: 0 }]);
  });

  test('works by command, as does a choice at import', async () => {
    const { core, exportDataset } = datasetBench();
    const file = await exportDataset((await addDataset(core, 'zh', CHINESE)).id, 'squad');
    const spanwise = (...args) => cli(core.workspace.folder, args);
    const { json: dataset } = await spanwise('import', 'dataset', file, '--name', 'plain', '--scoring', 'SQuAD');
    expect(dataset.scoring).toBe('squad1');
    await addRun(core, dataset, 'run', CHINESE_ANSWERS);
    expect((await spanwise('scoring', 'plain', 'cmrc')).json).toMatchObject({ scoring: 'cmrc', runs: [{ f1: 75 }] });
    expect(await spanwise('scoring', 'plain', 'bleu')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('korquad'),
    });
  });
});

describe('search', () => {
  const OTHERS = [
    ['el', 'Η παλιά γέφυρα της οδού. ΟΔΟΣ ❤️love the ﬁrst ＢＢＣ wind\u00admill café', [['e1', 'Τι;', 'γέφυρα']]],
    ['th', 'สะพานเก่าสร้างในปี2445ริมแม่น้ำ', [['t1', 'อะไร', 'สะพาน']]],
  ];

  test('finds words in any script', async () => {
    const core = openCore();
    const { id } = await addDataset(core, 'all', [...CHINESE, ...KOREAN, ...HINDI, ...ARABIC, ...OTHERS]);
    const expected = {
      'passage:1902': ['z1', 'k2', 'a1'],
      'passage:308': ['z3'],
      'passage:30': [],
      nfl: ['z3', 'a1'],
      'passage:"看 NFL"': ['z3'],
      'passage:青柳': ['z1', 'z3'],
      'gold:丝绸': ['z2'],
      'passage:柳青': [],
      'passage:돌다리': ['k1'],
      'passage:दिन': ['h1'],
      'passage:दान': ['h2'],
      'passage:दो*': ['h3'],
      'passage:الجسر': ['a1'],
      'passage:اهل': ['a1'],
      'passage:ΓΕΦΥΡΑ passage:οδός': ['e1'],
      'love first bbc windmill cafe': ['e1'],
      'แม่น้ำ 2445': ['t1'],
    };
    const found = await Array.fromAsync(Object.keys(expected), async (query) => [query, await keysOf(core, id, query)]);
    expect(Object.fromEntries(found)).toEqual(expected);
  });

  test.each([1, 2])('a workspace of format %i gets it too, and keeps its rules and scores', async (format) => {
    const folder = tempFolder();
    const file = join(folder, 'spanwise.db');
    writeFileSync(file, gunzipSync(readFileSync(join(root, `test/fixtures/format-${format}.db.gz`))));
    const old = new Database(file);
    old.exec(
      `UPDATE passages SET text = text || '有308名学生。' || '${'河水很浅。'.repeat(20)}' WHERE text LIKE 'Crows%'`,
    );
    old.exec(`UPDATE datasets SET scoring = 'squad2' WHERE name = 'swapped'`);
    old.exec(`UPDATE question_facts SET unreachable = 'inside-token', ceiling = 0 WHERE id = 2;
      UPDATE answers SET kind = 'other-sentence', first_sentence = 9, last_sentence = 9 WHERE id & 0xffffffff = 2`);
    const scores = old.prepare('SELECT id, em, f1, normalized FROM answers');
    const before = scores.all();
    old.close();

    const core = openCore(folder);
    const id = core.idOf('dataset', 'animals');
    expect(await keysOf(core, id, 'passage:308 question:crows gold:grudges')).toEqual(['crows']);
    expect(await core.call('datasets.list', {})).toMatchObject([{ scoring: 'squad1' }, { scoring: 'squad2' }]);
    expect(core.workspace.db.prepare(scores.source).all()).toEqual(before);
    // What the earlier words and sentences gave is worked out again.
    expect(await core.call('runs.score', { id: core.idOf('run', 'guess') })).toMatchObject({
      ceiling: { f1: 100 },
      kinds: { 'same-sentence': 1 },
    });
  });
});

test('an experiment with an English-only recipe is refused in its plan', async () => {
  const { core } = await chinese();
  await addDataset(core, 'ko', KOREAN);
  const from = await writeTinyModel(tempFolder());
  const review = (techniques) =>
    core.call('experiments.estimate', {
      spec: { name: 'study', from, data: 'zh', val: 'ko', stages: [{ augment: { techniques } }] },
    });
  await expect(review(['in-context'])).rejects.toThrow('"zh" does not look English');
  await expect(review(['delete'])).resolves.toMatchObject({ needs: [] });
});

test('no answer in the n-best list cuts a word, though the model reads it in pieces', async () => {
  const passage = 'Orla Quennaby tends the windmill.';
  const models = [await writeTinyModel(tempFolder())];
  const [{ nbest }] = await openCore().call('models.ask', { models, question: 'Who tends the windmill?', passage });
  expect(nbest.length).toBeGreaterThan(3);
  const isInWord = (offset) => /^\p{L}{2}$/u.test(passage.slice(Math.max(0, offset - 1), offset + 1));
  expect(nbest.filter(({ span }) => isInWord(span.start) || isInWord(span.end))).toEqual([]);
});
