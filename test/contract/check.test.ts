import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src-main/contract/check.ts';
import { predictionSettings, trainingSettings } from '../../src-main/contract/model-settings.ts';
import { trainInput } from '../../src-main/contract/models.ts';
import { recipe } from '../../src-main/contract/recipe.ts';
import { settingOf } from '../../src-main/contract/setting.ts';
import { root } from '../support/workspace.ts';

test.each([
  [{ settings: { learningRate: -1 } }, 'Learning rate: must be above 0, not -1'],
  [{ settings: { maxSteps: 1.5 } }, 'Steps: must be a whole number, not 1.5'],
  [{ settings: { warmup: 'half' } }, 'Warm-up share: must be a number, not "half"'],
  [{ settings: { decay: 'cosine' } }, 'Rate decay: must be one of none, linear, not "cosine"'],
  [{ datasetId: undefined }, 'Dataset: is needed'],
  [{ name: 'x'.repeat(201) }, 'Name: must have at most 200 characters'],
])('%j is named by its label', (wrong, message) => {
  expect(() => check(trainInput, { name: 'tuned', datasetId: 1, ...wrong })).toThrow(new RegExp(`^${message}$`));
});

test('an entry of a list, and a rule across settings, are named by their setting', () => {
  expect(() => check(recipe, { techniques: ['swap', 'shuffle'] })).toThrow(/^Techniques: must be one of/);
  expect(() => check(recipe, { weight: 'f1' })).toThrow(/^Run for the weights: /);
});

test('the manual names the flag of every setting of training and prediction', () => {
  const manual = readFileSync(join(root, 'docs/training.md'), 'utf8');
  const schemas = Object.values({ ...trainingSettings.shape, ...predictionSettings.shape });
  const flags = schemas.map((schema) => settingOf(schema).flag.split(' ')[0]);
  expect(flags.filter((flag) => !manual.includes(`\`${flag}\``))).toEqual([]);
});
