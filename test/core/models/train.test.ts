import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Worker } from '../../../src-main/core/jobs/worker.ts';
import { dropCheckpoint } from '../../../src-main/core/models/models.ts';
import { predictRun } from '../../../src-main/core/models/predict.ts';
import { trainModel } from '../../../src-main/core/models/train.ts';
import { readPredictions } from '../../../src-main/store/answers.ts';
import { readPassages } from '../../../src-main/store/datasets.ts';
import { addDataset, digitPassages, quietJob, trainingWorkspace } from '../../support/training.ts';
import { atEnd, hasShared, NEEDS_SHARED, shared, tempFolder } from '../../support/workspace.ts';

let core, from, datasetId, validationId, worker, tuned;
const FAST = { learningRate: 5e-3, batchSize: 8 };

const train = (name, settings, more = {}, options = {}, job = quietJob()) =>
  trainModel(
    core.workspace,
    { name, from, datasetId, validationId, settings: { ...FAST, ...settings }, ...more },
    job,
    { worker, ...options },
  );

async function predict(name, models, id, settings = {}) {
  const made = await predictRun(core.workspace, { name, models, datasetId: id, settings }, quietJob(), { worker });
  const run = (await core.call('runs.list', {})).find((listed) => listed.id === made.id);
  return { ...run, ...made, predictions: [...readPredictions(core.workspace.db, made.id, { nbest: true })] };
}

const weightsOf = (model) => readFileSync(join(model.checkpoint, 'model.safetensors'));

beforeAll(async () => {
  ({ core, from, datasetId, validationId } = await trainingWorkspace());
  worker = new Worker();
  atEnd(() => worker.stop());
  tuned = await train('tuned', { maxSteps: 42 });
});

describe('a training', () => {
  test('learns, evaluating before the first step, each epoch and at the end', () => {
    expect(tuned.losses).toHaveLength(42);
    expect(tuned.losses.at(-1)).toBeLessThan(tuned.losses[0] / 2);
    expect(tuned.evaluations.map(({ step }) => step)).toEqual([0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 42]);
    expect(tuned.best.f1).toBeGreaterThan(tuned.start.f1 + 30);
    expect(tuned.best.f1).toBe(Math.max(...tuned.evaluations.map(({ f1 }) => f1)));
    expect(tuned.notes).toEqual([]);
  });

  test('keeps a whole folder, which scores what the best evaluation did', async () => {
    const files = ['config.json', 'model.safetensors', 'spanwise.json', 'tokenizer_config.json', 'vocab.txt'];
    expect(readdirSync(tuned.checkpoint).sort()).toEqual(files);
    const run = await predict('tuned-val', ['tuned'], validationId);
    expect(run).toMatchObject({
      answered: 20,
      modelId: tuned.id,
      origin: { models: [{ name: 'tuned', windowLength: 384 }] },
    });
    expect(run.f1).toBeCloseTo(tuned.best.f1, 6);
  });

  test('records how the model was made', async () => {
    const { fingerprint } = await core.call('datasets.get', { id: datasetId });
    expect(tuned.origin).toMatchObject({
      from: { kind: 'folder', name: from },
      data: { name: 'train', fingerprint, questions: 30 },
      validation: { id: validationId, questions: 20 },
      settings: { seed: 42, evalEvery: 4, windowLength: 384, overlap: 128, maxAnswerLength: 30 },
    });
  });

  test('stops early, and says when it did not beat the starting model', async () => {
    const idle = await train(
      'idle',
      { learningRate: 1e-12, maxSteps: 50, evalEvery: 1, patience: 2 },
      { from: 'tuned' },
    );
    expect(idle).toMatchObject({ steps: 3, plannedSteps: 50, bestStep: 1 });
    expect(idle.notes.join('\n')).toMatch(/Stopped early.*\n.*did not beat the starting model/);
  });

  test('measures the starting model itself when layers are re-initialised', async () => {
    const fresh = await train('fresh', { maxSteps: 1, reinitLayers: 2 }, { from: tuned.id });
    expect(fresh.start.f1).toBe(tuned.best.f1);
    expect(fresh.best.f1).toBeLessThan(tuned.best.f1);
  });

  test('leaves out and names leaked questions and those without a span, and learns to abstain', async () => {
    const [spanless, ...passages] = digitPassages('of', 31);
    spanless.questions[0].spans = [];
    for (const { questions, text } of passages) {
      questions.push({
        key: `no ${questions[0].key} ${text}`,
        text: 'who was born',
        state: 'unanswerable',
        answers: [],
        spans: [],
      });
    }
    const id = await addDataset(core, 'mixed', [spanless, ...passages, ...digitPassages('a', 1)]);
    const model = await train('careful', { maxSteps: 80, evalEvery: 80 }, { datasetId: id });
    expect(model).toMatchObject({ windows: 60, abstains: true });
    expect(model.notes.join('\n')).toMatch(/validation set holds: a0\b[^]*no place in the passage: of0\b/);
    expect((await predict('careful', ['careful'], id)).abstained).toBeGreaterThan(15);
    expect((await predict('forced', ['careful'], id, { abstain: false })).abstained).toBe(0);
  });

  test('trains on a corrected gold, and says so', async () => {
    const passages = digitPassages('in', 1);
    const id = await addDataset(core, 'corrected', passages);
    const [{ id: questionId }] = (await core.call('questions.list', { selection: { datasetId: id } })).rows;
    const span = { start: 0, end: 2 };
    await core.call('annotations.correct', { questionId, edit: { action: 'replace', span } });
    Object.assign(passages[0].questions[0], { answers: ['in'], spans: [span] });
    const twin = await addDataset(core, 'twin', passages);
    const once = (name, datasetId) => train(name, { maxSteps: 1 }, { datasetId, validationId: undefined });
    const corrected = await once('corrected', id);
    expect(corrected.losses).toEqual((await once('twin', twin)).losses);
    expect(corrected.notes).toEqual(['Used your 1 corrected gold in "corrected".']);
  });

  test.each([
    [{ freeze: 12 }, /Cannot freeze 12 layers: the model has 2/],
    [{ windowLength: 600 }, /longer than the 512/],
    [{ learningRate: 1e39, maxSteps: 9, evalEvery: 100 }, /loss became NaN at step \d/],
    [{ learningRate: 1e39, maxSteps: 1 }, /training diverged/],
  ])('with %o fails with its reason and leaves nothing', async (settings, message) => {
    const before = readdirSync(join(core.workspace.folder, 'models'));
    await expect(train('failed', settings)).rejects.toThrow(message);
    expect((await core.call('models.list', {})).map(({ name }) => name)).not.toContain('failed');
    expect(readdirSync(join(core.workspace.folder, 'models'))).toEqual(before);
  });
});

test('weights that the last step ruined are not kept, even with no evaluation to notice', async () => {
  const ruined = train('ruined', { learningRate: 1e39, maxSteps: 1 }, { validationId: undefined });
  await expect(ruined).rejects.toThrow(/training diverged/);
});

describe('a killed training', () => {
  const settings = { maxSteps: 50, evalEvery: 3, warmup: 0.2, decay: 'linear', weightDecay: 0.01, clipNorm: 1 };

  /** Kills the worker's process once it has reported this step. */
  async function killAt(step, name, more, options) {
    const victim = new Worker();
    const job = quietJob(({ unit, done }) => unit === 'steps' && done >= step && void victim.stop());
    await expect(train(name, { ...settings, ...more }, {}, { ...options, worker: victim }, job)).rejects.toThrow(
      /SIGKILL/,
    );
  }

  test('goes on from its state, and ends with the same weights bit for bit', async () => {
    const whole = await train('whole', settings);
    const options = { stateFolder: join(tempFolder(), 'state'), saveEverySeconds: 0 };
    await killAt(5, 'resumed', {}, options);
    const steps = [];
    const resumed = await train(
      'resumed',
      settings,
      {},
      options,
      quietJob(({ unit, done }) => unit === 'steps' && steps.push(done)),
    );
    expect(steps[0]).toBeGreaterThanOrEqual(5);
    expect(resumed.losses).toEqual(whole.losses);
    expect(resumed.evaluations).toEqual(whole.evaluations);
    expect(weightsOf(resumed).equals(weightsOf(whole))).toBe(true);
    expect((await train('resumed', settings, {}, options)).id).toBe(resumed.id);
  });

  test('is not mixed with other settings', async () => {
    const options = { stateFolder: tempFolder(), saveEverySeconds: 0 };
    await killAt(2, 'changed', { seed: 1 }, options);
    await expect(train('changed', settings, {}, options)).rejects.toThrow(/has other settings/);
  });

  test('goes on from the state that an experiment of workspace format 1 left', async () => {
    const options = { stateFolder: tempFolder(), saveEverySeconds: 0 };
    await killAt(5, 'old', {}, options);
    const inState = (...parts) => join(options.stateFolder, ...parts);
    const { origin } = JSON.parse(readFileSync(inState('plan.json'), 'utf8'));
    const hashes = ['training', 'validation'].map((file) => hash('sha256', readFileSync(inState(file))));
    const identity = JSON.stringify([origin.from, 0, ...hashes, origin.settings]);
    for (const name of readdirSync(inState())) {
      const record = inState(name, 'history.json');
      if (/^state-\d+$/.test(name)) {
        writeFileSync(record, JSON.stringify({ identity, history: JSON.parse(readFileSync(record, 'utf8')).history }));
      } else {
        rmSync(/^best-\d+$/.test(name) ? record : inState(name), { recursive: true });
      }
    }
    const steps = [];
    const job = quietJob(({ unit, done }) => unit === 'steps' && steps.push(done));
    const resumed = await train('old', settings, {}, options, job);
    expect(steps[0]).toBeGreaterThanOrEqual(5);
    expect(weightsOf(resumed).equals(weightsOf(await train('new', settings)))).toBe(true);
  });
});

test('several models answer by the mean of their span probabilities', async () => {
  const a = await predict('a', [from], validationId);
  const b = await predict('b', ['tuned'], validationId);
  const both = await predict('both', [from, 'tuned'], validationId);
  expect(both.modelId).toBeNull();
  for (const [index, { span, confidence }] of both.predictions.entries()) {
    const odds = ({ predictions }) =>
      predictions[index].nbest.find((one) => one.span.start === span.start && one.span.end === span.end)?.probability ??
      0;
    expect(confidence).toBeCloseTo((odds(a) + odds(b)) / 2, 3);
  }
});

test('the awkward passages of edges.json are all answered with a slice', async ({ skip }) => {
  skip(!hasShared, NEEDS_SHARED);
  const { id } = await core.run('datasets.import', { files: [shared('cases/edges.json')], name: 'edges' });
  const { predictions } = await predict('edges', [from], id);
  const passages = [...readPassages(core.workspace.db, id)].flatMap(({ text, questions }) => questions.map(() => text));
  expect(predictions).toHaveLength(4);
  for (const [index, { text, span }] of predictions.entries())
    expect(passages[index].slice(span.start, span.end)).toBe(text);
});

test('asking gives the answer with the odds of its tokens', async () => {
  const passage = '😀 old city 7 river name';
  const [answer] = await core.call('models.ask', { models: ['tuned'], question: 'how many', passage });
  const start = passage.indexOf('7');
  expect(answer).toMatchObject({ text: '7', span: { start, end: start + 1 }, trained: true });
  expect(answer.tokens.toSorted((a, b) => b.startProbability - a.startProbability)[0].start).toBe(start);
});

test('a dropped checkpoint keeps its curves and runs, and says why it cannot predict', async () => {
  const spare = await train('spare', { maxSteps: 2 }, { validationId: undefined });
  await predict('spare', ['spare'], validationId);
  dropCheckpoint(core.workspace, spare.id);
  expect(existsSync(spare.checkpoint)).toBe(false);
  expect(await core.call('models.get', { id: spare.id })).toMatchObject({
    checkpoint: null,
    losses: spare.losses,
    best: null,
  });
  expect((await core.call('runs.list', {})).at(-1).model).toBe('spare');
  await expect(predict('again', ['spare'], validationId)).rejects.toThrow(/dropped to save disk space/);
});
