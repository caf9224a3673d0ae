import { cpSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { writeTranslator, writeVectors } from '../../support/augment.ts';
import { resumeExperiment, runExperiment } from '../../support/experiments.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { trainingWorkspace } from '../../support/training.ts';
import { tempFolder } from '../../support/workspace.ts';

const LONG_AGO = new Date('2020-01-01');
let core, from, spec;

beforeEach(async () => {
  ({ core, from } = await trainingWorkspace());
  spec = { name: 'e', from, data: 'train', val: 'val', stages: [{ train: { maxSteps: 1 } }], seeds: [1] };
});

/** As a copy that preserves times would, with contents of the same length. */
function replaceUnseen(file, contents) {
  const { size, mtime } = statSync(file);
  writeFileSync(file, contents);
  utimesSync(file, mtime, mtime);
  expect(statSync(file).size).toBe(size);
}

const modelIds = ({ trials }) => trials.map(({ modelId }) => modelId);
const augmented = (augment) => ({ ...spec, stages: [{ ...spec.stages[0], augment }] });

test('weights replaced between seeds never join the row; the same command makes a new table', async () => {
  const weights = join(from, 'model.safetensors');
  utimesSync(weights, LONG_AGO, LONG_AGO);
  const original = readFileSync(weights);
  const first = await runExperiment(core, spec);
  const other = await writeTinyModel(tempFolder(), { seed: 2, config: { n_layers: 2 } });
  replaceUnseen(weights, readFileSync(join(other, 'model.safetensors')));

  const extended = await resumeExperiment(core, { id: first.id, addSeeds: [2] });
  expect(extended.trials.map(({ state }) => state)).toEqual(['done', 'failed']);
  expect(extended.trials[1].failure).toMatch(/starting model .* have changed/);
  const second = await runExperiment(core, spec);
  expect([second.name, second.done]).toEqual(['e-2', 1]);
  expect(modelIds(second)).not.toEqual(modelIds(first));

  replaceUnseen(weights, original);
  expect(await runExperiment(core, spec)).toMatchObject({ id: first.id });
  expect((await resumeExperiment(core, { id: first.id, retry: [extended.trials[1].id] })).done).toBe(2);
});

test('touching, copying or moving a model changes nothing', async () => {
  const first = await runExperiment(core, spec);
  utimesSync(join(from, 'model.safetensors'), LONG_AGO, LONG_AGO);
  expect((await resumeExperiment(core, { id: first.id, addSeeds: [2] })).done).toBe(2);

  const copy = join(tempFolder(), 'copy');
  cpSync(from, copy, { recursive: true });
  expect(modelIds(await runExperiment(core, { ...spec, name: 'other', from: copy }))).toEqual(modelIds(first));

  const moved = join(tempFolder(), 'moved');
  renameSync(from, moved);
  expect(await runExperiment(core, { ...spec, from: moved, seeds: [3] })).toMatchObject({ id: first.id, done: 3 });
});

test('a model that changes before its first trial is not trained on', async () => {
  const { id } = await core.call('experiments.create', { spec });
  writeFileSync(join(from, 'tokenizer_config.json'), '{ "do_lower_case": false }');
  expect((await resumeExperiment(core, { id })).failed).toBe(1);
  expect(await core.call('models.list', {})).toEqual([]);
});

test('vectors are known by content, in the experiment and in the cache of neighbours', async () => {
  const vectors = join(tempFolder(), 'vectors.txt');
  writeFileSync(vectors, 'city 1 0\nlake 1 0.1\nhill 0 1\n');
  utimesSync(vectors, LONG_AGO, LONG_AGO);
  const withVectors = (vectors) => augmented({ techniques: 'glove', vectors, rate: 1 });
  const first = await runExperiment(core, withVectors(vectors));
  const copy = join(tempFolder(), 'copy.txt');
  cpSync(vectors, copy);
  expect(modelIds(await runExperiment(core, { ...withVectors(copy), name: 'other' }))).toEqual(modelIds(first));

  replaceUnseen(vectors, 'city 1 0\nhill 1 0.1\nlake 0 1\n');
  const extended = await resumeExperiment(core, { id: first.id, addSeeds: [2] });
  expect(extended.trials[1].failure).toMatch(/word vectors .* have changed/);
  const second = await runExperiment(core, withVectors(vectors));
  const wordsIn = async (experiment) => {
    const { origin } = await core.call('models.get', { id: modelIds(experiment)[0] });
    const texts = core.workspace.db.prepare('SELECT text FROM passages WHERE dataset_id = ?').pluck();
    return [
      ...new Set(
        texts
          .all(origin.data.id)
          .join(' ')
          .match(/lake|hill/g),
      ),
    ];
  };
  expect([second.name, await wordsIn(first), await wordsIn(second)]).toEqual(['e-2', ['lake'], ['hill']]);
});

test('vectors that come late are recorded when they are first read', async () => {
  const vectors = join(tempFolder(), 'vectors.txt');
  const { id } = await core.call('experiments.create', { spec: augmented({ techniques: 'glove', vectors }) });
  writeVectors('old new city river', vectors);
  expect((await resumeExperiment(core, { id })).done).toBe(1);
  writeVectors('year first most made', vectors);
  expect((await resumeExperiment(core, { id, addSeeds: [2] })).failed).toBe(1);
});

test('a translator that is replaced makes a new experiment', async () => {
  const translator = writeTranslator({ old: 'new' });
  const translated = augmented({ techniques: 'back-translate', translators: [translator, translator] });
  const create = async () => (await core.call('experiments.create', { spec: translated })).name;
  expect([await create(), await create()]).toEqual(['e', 'e']);
  cpSync(writeTranslator({ city: 'river' }), translator, { recursive: true });
  expect(await create()).toBe('e-2');
});
