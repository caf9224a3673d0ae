import { beforeAll, expect, test } from 'vitest';
import { experimentSpec } from '../../../src-main/contract/experiment-file.ts';
import { checkExperiment } from '../../../src-main/core/experiments/check.ts';
import { readPresets } from '../../../src-main/core/experiments/file.ts';
import { withOverrides } from '../../../src-main/core/experiments/overrides.ts';
import { runExperiment } from '../../support/experiments.ts';
import { addDataset, digitPassages, trainingWorkspace } from '../../support/training.ts';

let core, base;

beforeAll(async () => {
  let from;
  ({ core, from } = await trainingWorkspace());
  base = { name: 'e', from, data: 'train', val: 'val', seeds: [1] };
  await addDataset(core, 'test', digitPassages('an', 20));
  await addDataset(core, 'part of test', digitPassages('an', 3));
  const shouted = digitPassages('a', 20).map((passage) => ({ ...passage, text: passage.text.toUpperCase() }));
  await addDataset(core, 'val again', shouted);
  await addDataset(core, 'tiny', digitPassages('its', 4));
  await addDataset(core, 'single', digitPassages('his', 1));
});

const check = (fields) => checkExperiment(core.workspace, experimentSpec.parse({ ...base, ...fields }));
const squad = { catalogue: ['squad-1.1-train'] };

test.each([
  ['val is reported on', {}, [0.2, undefined]],
  ['val is among the reported sets', { evaluate: ['test', 'val'] }, [0.2, undefined]],
  ['a copy of val is reported on', { evaluate: ['val again'] }, [0.2, undefined]],
  ['val is part of the reported set', { val: 'part of test', evaluate: ['test'] }, [0.2, undefined]],
  ['val is not reported on', { evaluate: ['test'] }, [0, 'val']],
  ['the stage has a val of its own', { stages: [{ val: 'test' }] }, [0, 'test']],
  ["the stage's own val is reported on", { stages: [{ val: 'test' }], evaluate: ['test'] }, [0.2, undefined]],
  ['there is no val', { val: undefined, evaluate: ['test'] }, [0, undefined]],
  ["the papers' method is asked for", { stages: [{ holdout: 0 }] }, [0, 'val']],
  ['the training set is huge', { data: squad }, [0.023, undefined]],
  ['a share of a huge set is asked for', { data: squad, stages: [{ holdout: 0.5 }] }, [0.5, undefined]],
  ['the training set is tiny', { data: 'tiny' }, [0, undefined]],
  [
    'public sets overlap',
    { val: { catalogue: ['mrqa-race-dev'] }, evaluate: [{ catalogue: ['mrqa-duorc-dev', 'mrqa-race-dev'] }] },
    [0.2, undefined],
  ],
])('what picks the checkpoint when %s', async (_case, fields, expected) => {
  const [{ holdout, val }] = (await check(fields)).setUps[0].stages;
  expect([holdout, val]).toEqual(expected);
});

test('no preset picks a checkpoint on a set that it reports on, with its own data or with yours', async () => {
  for (const preset of await readPresets()) {
    for (const overrides of [{}, { data: 'train', val: 'val' }]) {
      const { plan } = await checkExperiment(core.workspace, withOverrides(preset, { ...overrides, set: {} }));
      for (const { validation } of plan.trainings.keys()) {
        expect(validation, preset.name).not.toBeNull();
        expect(plan.evaluate, preset.name).not.toContain(validation);
      }
    }
  }
});

test.each([
  ['train', { questions: 6 }, /20% of "train" is held out/],
  ['tiny', null, /keeps its last step. It has too few passages/],
])('a training on %s leaves the reported set alone, and the plan says how', async (data, validation, words) => {
  const spec = { ...base, name: data, data, stages: [{ train: { maxSteps: 2 } }] };
  expect((await core.call('experiments.estimate', { spec })).summary.join(' ')).toMatch(words);
  const [trial] = (await runExperiment(core, spec)).trials;
  expect((await core.call('models.get', { id: trial.modelId })).origin).toMatchObject({ validation });
  expect(trial.runs[0]).toMatchObject({ dataset: 'val', picked: false });
});

test('a holdout that is asked of one passage is refused', async () => {
  await expect(check({ data: 'single', stages: [{ holdout: 0.2 }] })).rejects.toThrow('only one passage');
});
