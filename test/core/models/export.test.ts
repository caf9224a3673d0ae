import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { writeNewFolder } from '../../../src-main/core/workspace/new-folder.ts';
import { modelCard } from '../../../src-main/present/model-card.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';
import { cli, cliEntry, tempFolder } from '../../support/workspace.ts';

const NAME = '<img src=x> [a](b) *tuned* | #';

let core, from, datasetId, testId, run;

beforeAll(async () => {
  let validationId;
  ({ core, from, datasetId, validationId } = await trainingWorkspace());
  writeFileSync(join(from, 'README.md'), '---\nlicense: cc-by-nc-4.0\n---\n');
  testId = await addDataset(core, 'test <b>', digitPassages('of', 25));
  const settings = { learningRate: 5e-3, batchSize: 8, maxSteps: 6 };
  await core.run('train', { name: NAME, from, datasetId, validationId, settings });
  const input = { name: 'after', models: [NAME], datasetId: testId, settings: { precision: 'float32' } };
  run = await core.call('runs.score', { id: (await core.run('predict', input)).id });
});

const newFolder = () => join(tempFolder(), 'shipped');
const cardIn = (folder) => readFileSync(join(folder, 'README.md'), 'utf8');

test('the command writes the folder, measures each file on the test set, and says it all in the card', async () => {
  const folder = newFolder();
  const { json } = await cli(core.workspace.folder, ['export', 'model', NAME, '--out', folder, '--onnx']);
  const asTheRun = { em: expect.closeTo(run.em), f1: expect.closeTo(run.f1), sameAnswers: 100 };
  expect(json).toMatchObject({
    folder,
    measuredOn: { dataset: 'test <b>', questions: 25, trainedOn: 0, picked: false },
    files: [
      { file: 'model.safetensors', measured: asTheRun },
      { file: 'onnx/model.onnx', measured: asTheRun },
      { file: 'onnx/model_quantized.onnx', measured: { f1: expect.any(Number) } },
    ],
  });
  expect(json.files.every(({ measured }) => measured.questionsPerSecond > 0)).toBe(true);
  expect(readdirSync(dirname(folder))).toEqual(['shipped']);

  const card = cardIn(folder);
  expect(parse(card.split('---')[1])).toMatchObject({ license: 'cc-by-nc-4.0', pipeline_tag: 'question-answering' });
  expect(card).toContain(String.raw`# \<img src=x\> [a\](b) \*tuned\* \| \#`);
  expect(card).toContain(String.raw`| test \<b\> | after | 25 | ${run.em.toFixed(1)} | ${run.f1.toFixed(1)} |`);
  expect(card).toContain('**Training set:** train, 30 questions');
  expect(card).toContain('The licence of tiny, which these weights come from, is cc-by-nc-4.0.');
  expect(card).not.toContain(dirname(from));
});

test('the card names the folder that filtered the training set without its path', async () => {
  const recipe = { techniques: ['swap'], filter: from };
  const { id } = await core.run('augment', { name: 'filtered', datasetId, recipe });
  await core.run('train', { name: 'on-filtered', from, datasetId: id, settings: { maxSteps: 1 } });
  const card = cardIn((await core.run('models.export', { model: 'on-filtered', folder: newFolder() })).folder);
  expect(card).toContain('filtered by tiny, seed 42');
});

test('an exported folder is known by what it learnt, and a large set is sampled', async () => {
  const first = await core.run('models.export', { model: NAME, folder: tempFolder() });
  expect(first).toMatchObject({ measuredOn: null, files: [{ measured: null }] });
  expect(existsSync(join(first.folder, 'onnx'))).toBe(false);

  const again = await core.run('models.export', { model: first.folder, folder: newFolder(), datasetId, questions: 7 });
  expect(again.measuredOn).toMatchObject({ questions: 7, drawnFrom: 30, trainedOn: 30 });
  expect(cardIn(again.folder)).toContain('The scores lean high: the model learnt from 30');
});

test('a licence that is unknown is said to be, and one that is no name stays out of the metadata', () => {
  const shape = { architecture: 'BERT', layers: 1, parameters: 1 };
  const start = { kind: 'hub', name: 'lab/x', commit: 'abc' };
  const facts = { name: 'x', shape, start, stages: [], runs: [], settings: {}, files: [{ file: 'f', bytes: 1 }] };
  expect(modelCard(facts)).toContain('is not on record');
  const card = modelCard({ ...facts, licence: 'mit\nwidget: 1\n---\n# <b>' });
  expect(Object.keys(parse(card.split('---')[1]))).toEqual(['library_name', 'pipeline_tag', 'base_model', 'tags']);
  expect(card).toContain(String.raw`is mit widget: 1 --- # \<b\>.`);
});

test('nothing is overwritten, and no workspace is written in', async () => {
  const parent = tempFolder();
  writeFileSync(join(parent, 'mine'), 'mine');
  symlinkSync(core.workspace.folder, join(parent, 'link'));
  const exportTo = (folder) => core.run('models.export', { model: NAME, folder });
  await expect(exportTo(parent)).rejects.toThrow('is not empty');
  await expect(exportTo(join(parent, 'mine'))).rejects.toThrow();
  await expect(exportTo(join(parent, 'link/out'))).rejects.toThrow('is inside the workspace');

  const late = join(parent, 'late');
  const fillBoth = async (staging) => {
    mkdirSync(late);
    for (const folder of [staging, late]) writeFileSync(join(folder, 'README.md'), folder);
  };
  await expect(writeNewFolder(core.workspace, late, core.workspace.stopping, fillBoth)).rejects.toThrow('is not empty');
  expect(cardIn(late)).toBe(late);
  expect(readdirSync(parent)).toEqual(['late', 'link', 'mine']);
});

test('a model without a head is refused, and one that fails half-way leaves nothing', async () => {
  const folder = newFolder();
  const headless = await writeTinyModel(tempFolder(), { head: false });
  await expect(core.run('models.export', { model: headless, folder })).rejects.toThrow('no question-answering head');

  const diverged = await writeTinyModel(tempFolder(), { config: { n_layers: 1 } });
  const weights = join(diverged, 'model.safetensors');
  const bytes = readFileSync(weights);
  writeFileSync(weights, bytes.fill(0xff, bytes.length - 8));
  await expect(core.run('models.export', { model: diverged, folder, datasetId })).rejects.toThrow('not numbers');
  expect(readdirSync(dirname(folder))).toEqual([]);
});

test('Ctrl+C leaves nothing', async () => {
  const parent = tempFolder();
  const args = ['export', 'model', NAME, '--out', join(parent, 'out'), '--onnx', '--workspace', core.workspace.folder];
  const child = spawn(process.execPath, [cliEntry, ...args], { stdio: 'ignore' });
  const exit = once(child, 'exit');
  await expect.poll(() => readdirSync(parent, { recursive: true }).length, { interval: 10 }).toBeGreaterThan(2);
  child.kill('SIGINT');
  expect(await exit).toEqual([1, null]);
  expect(readdirSync(parent)).toEqual([]);
});

test('a path in the name of a model or a run stays out of the card', async () => {
  const id = core.idOf('model', NAME);
  const runId = core.idOf('run', 'after');
  const rename = async (model, run) => {
    await core.call('items.rename', { kind: 'model', id, name: model });
    await core.call('items.rename', { kind: 'run', id: runId, name: run });
  };
  onTestFinished(() => rename(NAME, 'after'));
  await rename('e / from /home/ann/secret client/tiny, epochs 2 / seed 1', String.raw`e / from C:\secret\tiny`);
  const folder = newFolder();
  await core.run('models.export', { model: id, folder });
  expect(cardIn(folder)).toContain('# e / from tiny, epochs 2 / seed 1');
  expect(cardIn(folder)).toContain('| e / from tiny |');
  expect(cardIn(folder)).not.toContain('secret');
});
