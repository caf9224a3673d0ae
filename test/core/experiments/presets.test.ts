import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readPresets } from '../../../src-main/core/experiments/file.ts';
import { writeTranslator, writeVectors } from '../../support/augment.ts';
import { runExperiment } from '../../support/experiments.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { addDataset, digitPassages } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const ROWS = {
  'augmentation-combinations': 5,
  'augmentation-grid': 26,
  'augmentation-repeats': 5,
  'augmentation-study': 4,
  'best-of-both': 3,
  'few-sample': 9,
  'pivot-languages': 4,
  'two-stages': 6,
  'wordnet-substitution': 3,
};

const core = openCore();
let overrides;

beforeAll(async () => {
  for (const [name, prefix] of Object.entries({ train: 'the', val: 'a', big: 'an', 'big-val': 'its' })) {
    await addDataset(core, name, digitPassages(prefix, 5));
  }
  const translator = writeTranslator({ old: 'new' });
  const vectors = writeVectors(
    digitPassages('the', 5)
      .map(({ text }) => text)
      .join(' '),
  );
  const from = await writeTinyModel(join(tempFolder(), 'tiny'));
  overrides = {
    from,
    data: 'train',
    val: 'val',
    set: { vectors, translators: JSON.stringify([translator, translator]) },
  };
});

test('every preset is tested', async () => {
  expect((await readPresets()).map(({ name }) => name).sort()).toEqual(Object.keys(ROWS));
});

test.each(Object.entries(ROWS))('%s runs to its table of %i rows', async (source, rows) => {
  const { stages } = await core.call('experiments.read', { source });
  const set = {
    ...overrides.set,
    ...(stages.length > 1 && { 'in-domain.data': 'big', 'in-domain.val': 'big-val' }),
    ...(stages[0].train.maxSteps && { maxSteps: '3' }),
  };
  const spec = await core.call('experiments.read', { source, ...overrides, set });
  const { id, trials, notes } = await runExperiment(core, { ...spec, seeds: [1] });
  expect(trials.map(({ state, failure }) => failure ?? state)).toEqual(Array(rows).fill('done'));

  // Six rows swap sentences in passages of one, and two more happen to draw no edit in so few words.
  if (source === 'augmentation-grid') expect(notes.join()).toContain('8 trainings: Its recipe made no variant');

  const results = await core.call('experiments.results', { id });
  expect(results.rows.filter(({ f1 }) => Number.isFinite(f1.mean))).toHaveLength(rows);
  expect(results.rows.filter(({ picked }) => picked)).toEqual([]);
  expect(results.rows.filter(({ gain }) => gain)).toHaveLength(rows - 1);
  if (source !== 'few-sample' && stages.length === 1) {
    expect(new Set(results.rows.map(({ steps }) => steps).filter(Boolean))).toEqual(new Set([3]));
  }
});
