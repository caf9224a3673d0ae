/** What an experiment file holds. The JSON Schema for editors is generated from this. */
import { z } from 'zod';
import { itemName } from './define.ts';
import { DEFAULT_MODEL, trainingSettings } from './models.ts';
import { recipeSettings, technique } from './recipe.ts';

export const MAX_TRIALS = 2000;

const dataRef = z.union([itemName, z.strictObject({ catalogue: z.array(z.string()).min(1) })], {
  error: 'Give the name of a dataset, or { catalogue: [keys] }',
});
export type DataRef = z.infer<typeof dataRef>;

const seed = trainingSettings.shape.seed.unwrap();
const fixedSeed = seed.optional().describe("Used in place of each trial's seed, so that all seeds share this work.");

export const startingModel = z.string().trim().min(1, 'Name a model').max(4096);

const stageTraining = trainingSettings.extend({ seed: fixedSeed }).strict();

export const stageRecipe = recipeSettings.extend({
  techniques: z
    .union([technique, z.array(technique)], { error: `Choose from ${technique.options.join(', ')}, or [] for none` })
    .default([])
    .describe('Each is applied to the original. With none, the stage is not augmented.'),
  seed: fixedSeed,
});

const stageOptions = z.strictObject({
  data: dataRef.optional().describe("What this stage trains on, if not the experiment's data."),
  val: dataRef.optional().describe("What picks this stage's checkpoint, if not the experiment's val."),
  holdout: z
    .number()
    .min(0)
    .lt(1)
    .default(0)
    .describe('The share of the training data, in whole passages, that picks the checkpoint in place of val.'),
  equalSteps: z.boolean().default(true).describe('Count epochs on the data before augmentation.'),
  skip: z.boolean().default(false).describe('Leave this stage out.'),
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

export const experimentSpec = z.strictObject({
  $schema: z.string().optional(),
  name: itemName.max(80),
  description: z.string().max(2000).default(''),
  from: startingModel.default(DEFAULT_MODEL).describe('A model of the workspace, a folder or a hub name.'),
  data: dataRef.optional().describe('The training set.'),
  val: dataRef.optional().describe('Picks checkpoints, unless a stage has its own val or a holdout.'),
  evaluate: z.array(dataRef).max(20).default([]).describe('The sets that results are given on; val if empty.'),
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
  seeds: z
    .array(seed, 'Give a list of seeds, such as [1, 2, 3]')
    .min(1)
    .max(100)
    .refine((seeds) => new Set(seeds).size === seeds.length, 'A seed is named twice')
    .default([1, 2, 3]),
  baseline: z.string().optional().describe('The name of the row that others are compared with; else the first.'),
  saveEvery: z
    .number()
    .min(0)
    .default(60)
    .describe("The least time in seconds between two saves of a training's state."),
  keep: z
    .strictObject({
      seeds: z.enum(['best', 'all']).default('best').describe('Whose checkpoints stay, in each row.'),
      gigabytes: z.number().min(0).default(10).describe('Past this, the lowest-scoring checkpoints go too.'),
    })
    .prefault({}),
});

export type ExperimentSpec = z.output<typeof experimentSpec>;

/** One row of the table: the stages that it runs, with nothing left to inherit. */
export interface SetUp {
  name: string;
  from: string;
  stages: Stage[];
}

/** Every setting that a row or a sweep can change, by the part of a stage that holds it. */
export const SETTING_GROUPS = {
  stage: stageOptions.shape,
  train: stageTraining.shape,
  augment: stageRecipe.shape,
} satisfies Record<string, Record<string, z.ZodType>>;
export type SettingGroup = keyof typeof SETTING_GROUPS;
