/** What an experiment file holds. The JSON Schema for editors is generated from this. */
import { z } from 'zod';
import { itemName } from './define.ts';
import { trainingSettings } from './model-settings.ts';
import { DEFAULT_MODEL } from './models.ts';
import { recipeSettings, technique, TECHNIQUE_LABELS } from './recipe.ts';
import { setting, wordsOf } from './setting.ts';

export const MAX_TRIALS = 2000;

const catalogueKeys = z.array(z.string()).min(1, 'Choose at least one public dataset');
const dataRef = z.union([itemName, z.strictObject({ catalogue: catalogueKeys })], {
  error: 'Give the name of a dataset, or { catalogue: [keys] }',
});
export type DataRef = z.infer<typeof dataRef>;

export const trialSeed = setting(z.int32().min(0), { label: 'Seed', help: 'Drives augmentation and training.' });
const fixedSeed = setting(z.int32().min(0).optional(), {
  label: 'Fixed seed',
  help: "Used in place of each trial's seed, so that all seeds share this work.",
  unset: "The trial's",
});

export const startingModel = setting(z.string().trim().min(1, 'Name a model').max(4096), {
  label: 'Starting model',
  help: 'A model of the workspace, a folder or a hub name.',
  flag: '--from <model>',
});

const stageTraining = trainingSettings.extend({ seed: fixedSeed }).strict();

export const stageRecipe = recipeSettings.extend({
  techniques: setting(
    z
      .union([technique, z.array(technique)], { error: `Choose from ${technique.options.join(', ')}, or [] for none` })
      .default([]),
    {
      label: 'Techniques',
      help: 'Each is applied to the original. With none, the stage is not augmented.',
      choices: TECHNIQUE_LABELS,
    },
  ),
  // See `asStored`.
  spare: setting(z.boolean().optional(), {
    ...wordsOf(recipeSettings.shape.spare)!,
    unset: 'Only with synonyms in context',
  }),
  seed: fixedSeed,
});

const stageOptions = z.strictObject({
  data: setting(dataRef.optional(), {
    label: 'Training set',
    help: "What this stage trains on, if not the experiment's training set.",
    unset: "The experiment's",
  }),
  val: setting(dataRef.optional(), {
    label: 'Validation set',
    help: "What picks this stage's checkpoint, if not the experiment's validation set.",
    unset: "The experiment's",
  }),
  holdout: setting(z.number().min(0).lt(1).optional(), {
    label: 'Holdout',
    help: 'The share of the training data, in whole passages, that picks the checkpoint in place of the validation set. Left out, one is taken whenever the validation set is reported on; with 0 that set picks all the same.',
    unset: 'Automatic',
  }),
  share: setting(z.number().positive().max(1).optional(), {
    label: 'Share of the labels',
    help: 'Trains on this share of the labelled questions, in whole passages that the seed draws. A larger share holds the smaller ones.',
    unset: 'All',
  }),
  equalSteps: setting(z.boolean().default(true), {
    label: 'Equal steps',
    help: 'Count epochs on the data before augmentation.',
  }),
  skip: setting(z.boolean().default(false), { label: 'Skip the stage', help: 'Leave this stage out.' }),
});

const stage = z.strictObject({
  name: z
    .string()
    .regex(/^(?!(train|augment)$)[\p{L}\p{N}_-]{1,40}$/u, 'Use letters, digits, - and _, but not "train" or "augment"')
    .default('fine-tune'),
  ...stageOptions.shape,
  augment: stageRecipe.prefault({}),
  train: stageTraining.prefault({}),
});
export type Stage = z.output<typeof stage>;

/** Keys are settings: `learningRate` for every stage, `in-domain.learningRate` for one. */
const settingValues = z.record(z.string(), z.unknown());

export const seedList = z
  .array(trialSeed, 'Give a list of seeds, such as [1, 2, 3]')
  .min(1)
  .max(100)
  .refine((seeds) => new Set(seeds).size === seeds.length, 'A seed is named twice');

export const experimentSpec = z.strictObject({
  $schema: z.string().optional(),
  name: itemName.max(80),
  description: z.string().max(2000).default(''),
  from: startingModel.default(DEFAULT_MODEL),
  data: setting(dataRef.optional(), { label: 'Training set', help: 'What it trains on.', flag: '--data <name>' }),
  val: setting(dataRef.optional(), {
    label: 'Validation set',
    help: 'Reported on, unless other sets are named for that. Then it picks the checkpoints.',
    flag: '--val <name>',
  }),
  evaluate: z.array(dataRef).max(20).default([]).describe('The sets that results are given on; val if empty.'),
  setAside: setting(z.number().positive().lt(1).optional(), {
    label: 'Set aside',
    help: "The share of the training set's labels, in whole passages, that no stage learns from and that results are given on.",
    unset: 'None',
  }),
  leaveOut: z.array(itemName).max(100).optional().describe('Datasets whose passages are taken out of data first.'),
  stages: z
    .array(stage)
    .min(1)
    .max(10)
    .prefault([{}])
    .describe('Each starts from the best checkpoint of the one before.'),
  rows: z
    .array(z.strictObject({ name: itemName.max(80), set: settingValues.default({}) }))
    .max(MAX_TRIALS)
    .default([])
    .describe('Named set-ups: the stages, with some settings changed.'),
  sweep: z
    .strictObject({
      mode: z.enum(['grid', 'one-at-a-time']).default('grid'),
      settings: z.record(z.string(), z.array(z.unknown(), 'Give a list of values').min(1).max(MAX_TRIALS)).default({}),
    })
    .prefault({})
    .describe('More rows, from the values of any settings.'),
  seeds: setting(seedList.default([1, 2, 3]), {
    label: 'Seeds',
    help: 'Every row is run with each of them.',
    flag: '--seeds <list>',
  }),
  baseline: z.string().optional().describe('The name of the row that others are compared with; else the first.'),
  saveEvery: setting(z.number().min(0).default(60), {
    label: 'Save every, seconds',
    help: "The least time in seconds between two saves of a training's state.",
  }),
  keep: z
    .strictObject({
      seeds: setting(z.enum(['all', 'best']).default('all'), {
        label: 'Keep checkpoints of',
        help: 'Whose checkpoints stay, in each row, for as long as the disk budget allows.',
        choices: { all: 'All seeds', best: 'Best seed' },
      }),
      gigabytes: setting(z.number().min(0).default(10), {
        label: 'Disk budget, GB',
        help: "Past this, checkpoints go: the lowest-scoring first, and a row's best seed last.",
      }),
    })
    .prefault({}),
});

export type ExperimentSpec = z.output<typeof experimentSpec>;

/** One row of the table: the stages that it runs, with nothing left to inherit. */
export interface SetUp {
  name: string;
  from: string;
  stages: SettledStage[];
}

/** Its checkpoint is picked on the holdout if that is above 0, else on `val`; with neither, the last step is kept. */
export type SettledStage = Stage & { holdout: number };

/** Every setting that a row or a sweep can change, by the part of a stage that holds it. */
export const SETTING_GROUPS = {
  stage: stageOptions.shape,
  train: stageTraining.shape,
  augment: stageRecipe.shape,
} satisfies Record<string, Record<string, z.ZodType>>;
export type SettingGroup = keyof typeof SETTING_GROUPS;
