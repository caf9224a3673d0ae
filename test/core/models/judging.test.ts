import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../../../src-main/contract/models.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { tempFolder } from '../../support/workspace.ts';

const settings = { learningRate: 5e-3, batchSize: 8, maxSteps: 40 };
const runNamed = async (core, name) => (await core.call('runs.list', {})).find((run) => run.name === name);

function withUnanswerable(passages) {
  for (const { questions } of passages) {
    questions.push({
      key: `no ${questions[0].key}`,
      text: 'who was born',
      state: 'unanswerable',
      answers: [],
      spans: [],
    });
  }
  return passages;
}

describe('a checkpoint that is not ours', () => {
  test('may abstain just when the dataset has unanswerable questions, unless the user says otherwise', async () => {
    const { core, from, datasetId, validationId } = await trainingWorkspace();
    const mixed = await addDataset(core, 'mixed', withUnanswerable(digitPassages('of', 10)));
    const ours = await core.run('train', { name: 'ours', from, datasetId, settings: { maxSteps: 1 } });
    // With this threshold, whoever may abstain always does.
    const predict = (name, models, id, more) =>
      core.run('predict', { name, models, datasetId: id, settings: { threshold: -1000, ...more } });

    expect(await predict('a', [from], mixed)).toMatchObject({
      abstained: 20,
      notes: [expect.stringMatching(/was allowed/)],
    });
    expect((await predict('b', [from], validationId)).abstained).toBe(0);
    expect((await predict('c', [from], mixed, { abstain: false })).abstained).toBe(0);
    expect((await predict('d', [from], validationId, { abstain: true })).abstained).toBe(20);
    await predict('both', [from, ours.id], mixed);
    expect((await runNamed(core, 'both')).origin.models.map(({ abstain }) => abstain)).toEqual([true, false]);

    // A corrected gold counts too, but not for making an earlier run again.
    const [{ id: questionId }] = (await core.call('questions.list', { selection: { datasetId: validationId } })).rows;
    await core.call('annotations.correct', { questionId, edit: { action: 'unanswerable' } });
    expect((await predict('e', [from], validationId)).abstained).toBe(20);
    expect((await core.run('rerun', { runId: (await runNamed(core, 'b')).id, name: 'b again' })).differ).toBe(0);
  });

  test('is scored so at step 0 too', async () => {
    const { core, from, datasetId } = await trainingWorkspace();
    const careful = await addDataset(core, 'careful', withUnanswerable(digitPassages('the', 30)));
    const validationId = await addDataset(core, 'mixed', withUnanswerable(digitPassages('of', 10)));
    const taught = await core.run('train', {
      name: 'taught',
      from,
      datasetId: careful,
      settings: { ...settings, maxSteps: 80 },
    });
    const foreign = join(tempFolder(), 'foreign');
    cpSync(taught.checkpoint, foreign, { recursive: true, filter: (path) => !path.endsWith('spanwise.json') });

    const next = await core.run('train', {
      name: 'next',
      from: foreign,
      datasetId,
      validationId,
      settings: { maxSteps: 1 },
    });
    const { abstained } = await core.run('predict', { name: 'start', models: [foreign], datasetId: validationId });
    expect(abstained).toBeGreaterThan(5);
    expect(next.start.f1).toBeCloseTo((await runNamed(core, 'start')).f1, 6);
    expect(next.abstains).toBe(false);
  });
});

describe('"Did it help?"', () => {
  test('puts the starting model first, on a set that the model has not seen, and predicts nothing twice', async () => {
    const { core, ...input } = await trainingWorkspace();
    const { id: modelId } = await core.run('train', { ...input, name: 'tuned', settings });
    await addDataset(core, 'copy', digitPassages('the', 30));
    expect(await core.call('models.testSet', { modelId })).toEqual({ datasetId: input.validationId, picked: true });
    const datasetId = await addDataset(core, 'other', digitPassages('in', 20));
    await core.run('augment', { datasetId, name: 'perturbed', recipe: { techniques: ['swap'] } });

    const after = await core.run('predict', { name: 'after', models: [modelId], datasetId });
    await core.run('predict', { name: 'narrow', models: [input.from], datasetId, settings: { maxAnswerLength: 1 } });
    const found = await core.run('did-it-help', { modelId });
    const before = await runNamed(core, 'tiny-on-other');
    expect(found).toEqual({ datasetId, runIds: [before.id, after.id], gold: 'imported' });
    expect((await runNamed(core, 'after')).f1).toBeGreaterThan(before.f1);
    expect(await core.run('did-it-help', { modelId })).toEqual(found);
    for (const runId of found.runIds) expect(await core.call('runs.beforeAndAfter', { runId })).toEqual(found.runIds);

    // Other weights in the same folder are not the starting model.
    await writeTinyModel(input.from, { seed: 2, config: { n_layers: 2 } });
    expect(await core.run('did-it-help', { modelId })).toEqual(found);
    await expect(core.run('did-it-help', { modelId, datasetId: input.validationId })).rejects.toThrow(/have changed/);
    await expect(core.run('rerun', { runId: after.id, name: 'again' })).rejects.toThrow(/have changed/);
  });

  test('refuses a set that the model learnt from, and a training says when its start had', async () => {
    const { core, from, datasetId, validationId } = await trainingWorkspace();
    const first = await core.run('train', { name: 'first', from, datasetId: validationId, settings: { maxSteps: 1 } });
    const input = { name: 'second', from: first.id, datasetId, validationId, settings: { maxSteps: 1 } };
    const { id: modelId, notes } = await core.run('train', input);
    expect(notes[0]).toMatch(/already learnt from 20 of the questions in "val"/);
    await expect(core.run('did-it-help', { modelId })).rejects.toThrow(
      /No dataset has gold answers that "second" did not/,
    );
    await expect(core.run('did-it-help', { modelId, datasetId })).rejects.toThrow(/learnt from every question/);
  });
});

describe('the forms', () => {
  test('guess no set that was perturbed or is reported on, and then follow the last choice', async () => {
    const { core, from, datasetId, validationId } = await trainingWorkspace();
    const dev = await addDataset(core, 'dev', digitPassages('in', 20));
    for (const name of ['val-robust', 'train-robust']) {
      await core.run('augment', { datasetId: dev, name, recipe: { techniques: ['swap'] } });
    }
    const suggested = (wanted = {}) => core.call('trainings.suggest', wanted);
    expect(await suggested()).toMatchObject({ from: DEFAULT_MODEL, datasetId, validationId });
    await core.run('predict', { name: 'base', models: [from], datasetId: validationId });
    expect((await suggested()).validationId).toBeNull();

    const chosen = { from, datasetId: validationId, validationId: dev, settings: { maxSteps: 1 } };
    await core.run('train', { ...chosen, name: 'tuned' });
    await core.call('jobs.clear', {});
    await addDataset(core, 'newest train', digitPassages('of', 5));
    expect(await suggested()).toMatchObject(chosen);
    expect(await suggested({ datasetId: dev })).toMatchObject({ datasetId: dev, validationId: null });
    expect(await core.call('predictions.suggest', {})).toEqual({ model: from, datasetId: validationId });
  });

  test('learn of a mistake by its field', async () => {
    const { core, from, datasetId, validationId } = await trainingWorkspace();
    const checkModel = (model, settings) => core.call('trainings.checkModel', { model, settings });
    expect(await checkModel(from, { freeze: 2 })).toEqual({});
    expect(await checkModel(from, { freeze: 3 })).toEqual({ freeze: expect.stringMatching(/the model has 2 layers/) });
    expect(await checkModel(from, { overlap: 380 })).toEqual({ overlap: expect.stringMatching(/at most 369/) });
    expect(await checkModel('no such/model/', {})).toEqual({ model: expect.stringMatching(/is not a model/) });

    expect(await core.call('trainings.checkName', { kind: 'dataset', name: ' val ' })).toMatch(/exists already/);
    expect(await core.call('trainings.checkName', { kind: 'model', name: 'val' })).toBeNull();
    expect(await core.call('trainings.checkData', { datasetId, validationId })).toEqual({ mistake: null, notes: [] });
    const copy = await addDataset(core, 'copy', digitPassages('the', 10));
    expect((await core.call('trainings.checkData', { datasetId, validationId: copy })).mistake).toMatch(/leaks into/);
  });
});
