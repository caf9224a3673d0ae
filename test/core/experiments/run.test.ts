import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { readPredictions } from '../../../src-main/store/answers.ts';
import { writeVectors } from '../../support/augment.ts';
import { resumeExperiment, runExperiment } from '../../support/experiments.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { tempFolder } from '../../support/workspace.ts';

const ODD_NAME = '=noisy | 5% & _more_';
let core, spec, study;

const models = () => core.call('models.list', {});
const trialsOf = (row, experiment = study) => experiment.trials.filter((trial) => trial.row === row);
const modelOf = ({ modelId }) => core.call('models.get', { id: modelId });

async function setUp() {
  let from;
  ({ core, from } = await trainingWorkspace());
  // One of its questions is in the training set too.
  await addDataset(core, 'test', [...digitPassages('an', 24), ...digitPassages('the', 1)]);
  spec = {
    name: 'study',
    from,
    data: 'train',
    val: 'val',
    evaluate: ['test', 'val'],
    keep: { seeds: 'best' },
    stages: [{ holdout: 0, train: { learningRate: 5e-3, batchSize: 8, epochs: 6 } }],
    rows: [
      { name: 'untrained', set: { skip: true } },
      { name: 'plain' },
      { name: ODD_NAME, set: { techniques: ['swap', 'delete'], rate: 0.3 } },
      { name: 'barely', set: { epochs: 0.25 } },
    ],
    seeds: [1, 2],
  };
}

describe('a finished experiment', () => {
  beforeAll(async () => {
    await setUp();
    study = await runExperiment(core, spec);
  });

  test('gives augmented rows the steps and evaluations of plain ones', async () => {
    expect(study.job.state).toBe('done');
    const [plain, augmented] = await Promise.all([trialsOf('plain')[0], trialsOf(ODD_NAME)[0]].map(modelOf));
    expect(augmented.windows).toBeGreaterThan(2 * plain.windows);
    expect([plain.steps, augmented.steps]).toEqual([24, 24]);
    expect(augmented.evaluations.map(({ step }) => step)).toEqual(plain.evaluations.map(({ step }) => step));
  });

  test('keeps the questions of a reported set out of training', async () => {
    expect((await modelOf(trialsOf('plain')[0])).origin.data.questions).toBe(29);
    expect(study.notes.join()).toContain('the0');
  });

  test('has the mean, the spread and the paired gain of its runs', async () => {
    const { rows, questions, baseline } = await core.call('experiments.results', { id: study.id });
    const [a, b] = trialsOf('plain').map(({ runs }) => runs[0].f1);
    expect([questions, baseline]).toEqual([25, 'untrained']);
    expect(rows[1].f1.mean).toBeCloseTo((a + b) / 2);
    expect(rows[1].f1.sd).toBeCloseTo(Math.abs(a - b) / Math.SQRT2);
    expect(rows[1].gain.f1.delta).toBeCloseTo(rows[1].f1.mean - rows[0].f1.mean);
    expect(rows[1].gain).toMatchObject({ verdict: 'gain', seedsMeasured: true });
    expect(rows[3].gain.verdict).toBe('noise');
  });

  test('marks the scores on the set that picked the checkpoints', async () => {
    const picked = async (set) =>
      (await core.call('experiments.results', { id: study.id, set })).rows.map((row) => row.picked);
    expect(await picked(0)).toEqual([false, false, false, false]);
    expect(await picked(1)).toEqual([false, true, true, true]);
  });

  test("keeps each row's best checkpoint, and every run and curve", async () => {
    for (const row of ['plain', ODD_NAME, 'barely']) {
      const seeds = await Promise.all(trialsOf(row).map(modelOf));
      const [kept, ...others] = seeds.filter(({ checkpoint }) => checkpoint);
      expect([kept.best.f1, others]).toEqual([Math.max(...seeds.map(({ best }) => best.f1)), []]);
    }
    expect((await core.call('runs.list', {})).filter(({ experiment }) => experiment === 'study')).toHaveLength(14);
    const [curves] = await core.call('experiments.curves', { id: study.id, rows: ['plain'] });
    const [a, b] = await Promise.all(trialsOf('plain').map(modelOf));
    expect(curves.losses[3].loss).toBeCloseTo((a.losses[3] + b.losses[3]) / 2);
  });

  test('exports names as text', async () => {
    const exported = async (format) => {
      const file = join(tempFolder(), `table.${format}`);
      await core.call('experiments.export', { id: study.id, set: 1, file });
      return readFileSync(file, 'utf8');
    };
    const rows = parse(await exported('csv'), { bom: true, columns: true });
    expect(rows[2]).toMatchObject({ 'set-up': `'${ODD_NAME}`, seeds: '2', 'set picked checkpoint': 'true' });
    expect(Number(rows[0].f1)).toBeCloseTo(study.trials[0].runs[1].f1, 9);
    expect(await exported('md')).toContain('| =noisy \\| 5% \\& \\_more\\_ | swap+delete |');
    const latex = await exported('tex');
    expect(latex).toContain('=noisy \\textbar{} 5\\% \\& \\_more\\_ & swap+delete &');
    expect(latex).toMatch(/^[\n -~]*$/);
    await expect(exported('pdf')).rejects.toThrow('.csv, .md or .tex');
  });

  test('tells on which questions the seeds of a row disagree', async () => {
    const runIds = trialsOf('barely').map(({ runs }) => runs[0].id);
    const [a, b] = runIds.map((id) => [...readPredictions(core.workspace.db, id)]);
    const { rows } = await core.call('questions.list', { selection: { runIds } });
    const questionIds = rows.map(({ id }) => id);
    const unstable = questionIds.filter((_, index) => a[index].text !== b[index].text);
    expect(unstable.length).toBeGreaterThan(0);
    expect(await core.call('experiments.seedNoise', { runIds: [runIds[0]], questionIds })).toEqual({
      measured: true,
      unstable,
    });
    const alone = await core.call('experiments.seedNoise', { runIds: [study.trials[0].runs[0].id], questionIds });
    expect(alone).toEqual({ measured: false, unstable: [] });
  });

  test('is named among the dependents of its runs, models and datasets', async () => {
    const [trial] = trialsOf(ODD_NAME);
    const of = async (kind, id) => {
      const { tables, experiments } = await core.call('items.dependents', { kind, id });
      return [tables, experiments];
    };
    expect(await of('run', trial.runs[0].id)).toEqual([['study'], []]);
    expect(await of('dataset', core.idOf('dataset', 'test'))).toEqual([['study'], []]);
    expect(await of('model', trial.modelId)).toEqual([[], ['study']]);
    expect(await of('dataset', core.idOf('dataset', 'train'))).toEqual([[], ['study']]);
    expect(await of('dataset', (await modelOf(trial)).origin.data.id)).toEqual([[], ['study']]);
    expect(await of('dataset', await addDataset(core, 'unused', digitPassages('no', 2)))).toEqual([[], []]);
  });

  test('makes a run again from its record, with the same training', async () => {
    const trial = trialsOf(ODD_NAME).find(({ bytes }) => bytes === 0);
    const record = await core.call('runs.record', { runId: trial.runs[0].id });
    expect(JSON.stringify(record.steps)).toMatch(/Techniques: .*swap.*delet.*Learning rate: 0.005.*Spanwise \d/);
    const again = await core.run('rerun', { runId: trial.runs[0].id, name: 'again' });
    expect(again.differ).toBe(0);
    expect((await modelOf(again)).losses).toEqual((await modelOf(trial)).losses);
  });
});

describe('an experiment', () => {
  beforeEach(setUp);

  test('more seeds join the same experiment, and no finished trial is run again', async () => {
    study = await runExperiment(core, spec);
    const more = { ...spec, seeds: [2, 3] };
    expect(await core.call('experiments.estimate', { spec: more })).toMatchObject({
      trainings: 6,
      reused: 3,
      steps: 49,
    });
    const before = await models();
    const extended = await runExperiment(core, more);
    expect(extended).toMatchObject({ id: study.id, planned: 10, done: 10, spec: { seeds: [1, 2, 3] } });
    expect(await models()).toHaveLength(before.length + 3);
  });

  test('a second stage starts from the first, which is trained once and never dropped', async () => {
    await addDataset(core, 'big', digitPassages('its', 8));
    const before = await models();
    const { trials } = await runExperiment(core, {
      ...spec,
      stages: [
        { name: 'in', data: 'big', train: { maxSteps: 3, seed: 5 } },
        { name: 'out', train: { maxSteps: 2 } },
      ],
      rows: [{ name: 'first only', set: { 'out.skip': true } }, { name: 'both' }],
      keep: { gigabytes: 0 },
    });
    const [first, ...seconds] = (await models()).slice(before.length);
    expect(trials.map(({ steps }) => steps)).toEqual([3, 5, 5]);
    expect(first.checkpoint).not.toBeNull();
    expect(seconds.map(({ origin, checkpoint }) => [origin.from.id, checkpoint])).toEqual(
      Array(2).fill([first.id, null]),
    );
  });

  test('other settings under the same name make a second experiment', async () => {
    const create = async (change) => (await core.call('experiments.create', { spec: { ...spec, ...change } })).name;
    expect([await create({}), await create({ rows: [] }), await create({ seeds: [9] })]).toEqual([
      'study',
      'study-2',
      'study',
    ]);
  });

  test('by default no checkpoint is dropped under the disk budget, and all that is made is marked as its own', async () => {
    const { trials } = await runExperiment(core, {
      name: 'all',
      from: spec.from,
      data: 'train',
      val: 'val',
      stages: [{ augment: { techniques: 'swap' }, train: { maxSteps: 1 } }],
    });
    expect(trials.map(({ bytes }) => bytes > 0)).toEqual([true, true, true]);
    const makers = async (kind) => (await core.call(`${kind}.list`, {})).map(({ experiment }) => experiment);
    expect(await makers('datasets')).toEqual([null, null, null, ...Array(5).fill('all')]);
    expect([await makers('models'), await makers('runs')]).toEqual(Array(2).fill(['all', 'all', 'all']));
  });

  test('past the disk budget, only as many checkpoints go as must', async () => {
    const small = { ...spec, rows: [], stages: [{ train: { maxSteps: 1 } }], seeds: [1], keep: {} };
    const { bytes } = await runExperiment(core, small);
    const { trials } = await runExperiment(core, { ...small, seeds: [2, 3], keep: { gigabytes: (2.5 * bytes) / 1e9 } });
    expect(trials.filter((trial) => trial.bytes > 0)).toHaveLength(2);
    expect(readdirSync(join(core.workspace.folder, 'models'))).toHaveLength(2);
  });

  test.each([
    [{ stages: [{ train: { freeze: 12 } }] }, 'stages.0.train.freeze', /Cannot freeze 12/],
    [{ stages: [{ train: { epochs: 'many' } }] }, 'stages.0.train.epochs', /^must be a number/],
    [{ rows: [], sweep: { settings: { freeze: [1, 12] } } }, 'sweep.settings.freeze.1', /Cannot freeze 12/],
    [
      { rows: [{ name: 'a' }, { name: 'b', set: { 'fine-tune.data': 'trian' } }] },
      'rows.1.set.fine-tune.data',
      /no dataset/,
    ],
    [{ rows: [{ name: 'a', set: { from: '/no/such/model' } }] }, 'rows.0.set.from', /is not a model/],
    [
      { stages: [{ augment: { techniques: 'glove', vectors: '/no/such.txt' } }] },
      'stages.0.augment.vectors',
      /no vector file/,
    ],
    [{ stages: [{ augment: { techniques: 'swap', weight: 'f1' } }] }, 'stages.0.augment.weightRun', /needs a run/],
    [{ val: 'train', evaluate: [] }, 'data', /leaks into/],
    [{ evaluate: ['tset'] }, 'evaluate', /no dataset/],
    [{ seeds: [1, 1] }, 'seeds', /named twice/],
  ])('the mistake in %j is placed at %s', async (change, place, problem) => {
    const { mistakes } = await core.call('experiments.review', { spec: { ...spec, ...change } });
    expect(mistakes.map(({ path, problem }) => [path.join('.'), problem])).toEqual([
      [place, expect.stringMatching(problem)],
    ]);
  });

  test('a failed trial stops no other, and can be retried', async () => {
    const vectors = join(tempFolder(), 'vectors.txt');
    const rows = [
      { name: 'explodes', set: { learningRate: 1e30 } },
      { name: 'lacks a file', set: { techniques: 'glove', vectors } },
      { name: 'fine' },
      { name: 'faster', set: { learningRate: 1e-3 } },
    ];
    const stages = [{ train: { maxSteps: 3 } }];
    const broken = await runExperiment(core, { ...spec, name: 'broken', rows, stages, seeds: [1], baseline: 'fine' });
    expect(broken.job.failure.message).toMatch(/^2 of 4 trials failed/);
    expect(broken.trials.map(({ failure }) => failure)).toEqual([
      expect.stringMatching(/NaN/),
      expect.stringMatching(/no vector file/),
      null,
      null,
    ]);
    const file = join(tempFolder(), 'table.md');
    await core.call('experiments.export', { id: broken.id, file });
    expect(readFileSync(file, 'utf8')).toContain('Seed noise was not measured');

    writeVectors('old new city river', vectors);
    expect((await resumeExperiment(core, { id: broken.id })).failed).toBe(2);
    const retried = await resumeExperiment(core, { id: broken.id, retry: [broken.trials[1].id] });
    expect(retried.trials.map(({ state }) => state)).toEqual(['failed', 'done', 'done', 'done']);

    const runs = await core.call('runs.list', {});
    await core.call('experiments.remove', { id: broken.id });
    expect(await core.call('runs.list', {})).toEqual(runs);
    expect(existsSync(join(core.workspace.folder, 'experiments', String(broken.id)))).toBe(false);
  });

  test('retrying the failed job retries its trials', async () => {
    const vectors = join(tempFolder(), 'vectors.txt');
    const stages = [{ augment: { techniques: 'glove', vectors }, train: { maxSteps: 1 } }];
    const { job } = await runExperiment(core, { ...spec, name: 'late', rows: [], stages, seeds: [1] });
    expect(job.state).toBe('failed');
    writeVectors('old new city river', vectors);
    await core.call('jobs.resume', job);
    expect((await core.call('jobs.wait', job)).result).toMatchObject({ done: 1, failed: 0 });
  });

  test('a fixed seed measures no seed noise, and a set named twice is reported on once', async () => {
    const stages = [{ train: { maxSteps: 1, seed: 42 } }];
    const fixed = { ...spec, name: 'fixed', rows: spec.rows.slice(0, 2), stages, evaluate: ['val', 'val', 'test'] };
    const { id, sets } = await runExperiment(core, fixed);
    expect(sets).toEqual(['val', 'test']);
    const { rows, questions } = await core.call('experiments.results', { id, set: 1 });
    expect([questions, rows[1].gain.seedsMeasured]).toEqual([25, false]);
  });

  test.each([
    [{ stages: [{ train: { freeze: 12 } }] }, 'Cannot freeze 12 layers: the model has 2 layers'],
    [
      { from: 'distilbert/distilbert-base-uncased', sweep: { settings: { freeze: [4, 12] } } },
      'the model has 6 layers',
    ],
    [{ evaluate: ['train'] }, 'leaks into'],
    [{ data: 'trian' }, 'no dataset named "trian"'],
    [{ data: { catalogue: ['squid'] } }, 'The catalogue has no "squid"'],
    [{ data: undefined }, 'It still needs a training set'],
  ])('%j is refused before anything starts', async (change, message) => {
    const before = await core.call('experiments.list', {});
    await expect(core.call('experiments.create', { spec: { ...spec, ...change } })).rejects.toThrow(message);
    expect(await core.call('experiments.list', {})).toEqual(before);
  });
});
