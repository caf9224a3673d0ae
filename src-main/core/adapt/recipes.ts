/** The fine-tunings that are tried, and how much of one a budget allows. */
import type { Tuning } from '../../contract/adapt.ts';
import { inputsOf } from '../../model/graph.ts';
import { usableMemory } from '../../model/memory.ts';
import { checkpointBytes, type KnownModel } from '../models/inspect.ts';
import type { Costs } from './costs.ts';

const SCHEDULE = { warmup: 0.1, decay: 'linear', clipNorm: 1 } as const;

/** In the order in which they are tried. The first is the usual; the second forgets less, and the third learns more. */
const RECIPES: Tuning[] = [
  { learningRate: 3e-5, epochs: 2, ...SCHEDULE },
  { learningRate: 1e-5, epochs: 2, ...SCHEDULE },
  { learningRate: 5e-5, epochs: 4, ...SCHEDULE },
];
const STUDENT_EPOCHS = 2;
/** The rates are for this width. Adam's best rate falls about in proportion as a network gets wider. */
const BASE_WIDTH = 768;
/** With fewer windows, smaller batches leave enough steps. */
const SMALL_SET = { windows: 200, batchSize: 8 };
/** A training that had to be shortened below this is not worth its time. */
const LEAST_STEPS = 8;
const SHORTENING = 0.85;
/** Weights, gradients, AdamW's two moments, and as much again for activations and saving. */
const COPIES_IN_TRAINING = 6;

export const rounded = (value: number): number => Number(value.toPrecision(2));

export const fitsMemory = (model: KnownModel): boolean => COPIES_IN_TRAINING * checkpointBytes(model) <= usableMemory();

/** A model without a head has everything to learn, so it gets only the longest. */
export function recipesFor(model: KnownModel, costs: Costs): Tuning[] {
  const batchSize = costs.windowsToFit(model) < SMALL_SET.windows ? SMALL_SET.batchSize : 16;
  const [{ width }] = inputsOf(model.graph.kernels.at(-1)!);
  return (model.hasHead ? RECIPES : RECIPES.slice(-1)).map((recipe) => ({
    batchSize,
    ...recipe,
    learningRate: rounded((recipe.learningRate * BASE_WIDTH) / width),
  }));
}

/** The highest rate, since it has many more questions to learn from. */
export function studentRecipe(student: KnownModel, costs: Costs): Tuning {
  const recipe = recipesFor(student, costs).at(-1)!;
  return student.hasHead ? { ...recipe, epochs: STUDENT_EPOCHS } : recipe;
}

export interface Allowance {
  seconds: number;
  /** Of those, what training the present leader on all labels would take. */
  leaderSeconds: number;
  /** Only the first tuning is worth shortening: a shortened rival would lose for that reason. */
  mayShorten: boolean;
}

/** The recipe with ever fewer epochs, starting with all of them. */
function* shortenings(recipe: Tuning, windows: number): Generator<Tuning> {
  const stepsPerEpoch = windows / (recipe.batchSize ?? 1);
  let { epochs } = recipe;
  do {
    yield { ...recipe, epochs };
    epochs = rounded(epochs * SHORTENING);
  } while (epochs * stepsPerEpoch >= LEAST_STEPS);
}

/** The most of a recipe that fits: with time to train it again on all labels, or else without. */
export function affordable(model: KnownModel, recipe: Tuning, costs: Costs, allowance: Allowance): Tuning | undefined {
  const { seconds, leaderSeconds, mayShorten } = allowance;
  const tunings = mayShorten ? [...shortenings(recipe, costs.windowsToFit(model))] : [recipe];
  const fits = (tuning: Tuning, again: number): boolean =>
    costs.training(model, 'fit', tuning) + costs.predicting(model, 'heldOut') + Math.max(leaderSeconds, again) <=
    seconds;
  const twice = tunings.find((tuning) => tuning.epochs >= 1 && fits(tuning, retrainingSeconds(model, tuning, costs)));
  return twice ?? (mayShorten ? tunings.find((tuning) => fits(tuning, 0)) : undefined);
}

/** 0 where there is no such training: in less than an epoch, more labels would not be seen. */
export const retrainingSeconds = (model: KnownModel, tuning: Tuning | null, costs: Costs): number =>
  tuning && tuning.epochs >= 1 ? costs.training(model, 'labels', tuning) : 0;
