import { Option, type Command } from 'commander';
import { check } from '../contract/check.ts';
import { recipe, recipeSettings, technique, type Recipe } from '../contract/recipe.ts';
import { list, number } from './action.ts';

const defaults = recipeSettings.parse({});
const { shape } = recipeSettings;

export type RecipeOptions = Partial<Omit<Recipe, 'techniques'>> & { technique?: string[] };

/** The defaults are the contract's, and only named here. */
export function addRecipeOptions(command: Command): Command {
  const choice = (flags: string, help: string, field: 'target' | 'words' | 'weight'): Option =>
    new Option(flags, `${help} (${defaults[field]})`).choices(shape[field].unwrap().options);
  return command
    .option('--technique <list>', `any of ${technique.options.join(', ')} (${defaults.techniques})`, list)
    .option('--rate <x>', `expected edits per word, or per sentence for sentence-swap (${defaults.rate})`, number)
    .option(
      '--sample <x>',
      `chance that the new question is used, and that the new passage is (${defaults.sample})`,
      number,
    )
    .option('--repeats <n>', `variants drawn per question and technique (${defaults.repeats})`, number)
    .option('--seed <n>', `the same seed gives the same dataset (${defaults.seed})`, number)
    .addOption(choice('--target <part>', 'what is edited', 'target'))
    .addOption(choice('--words <kind>', 'a word is a run between white space, or of letters and digits', 'words'))
    .option('--no-protect', 'edit question words, negations and numbers too')
    .addOption(choice('--weight <by>', 'draw more variants where F1 is low, or the passage or answer long', 'weight'))
    .option('--weight-run <run>', 'the run whose F1 gives the weights')
    .option('--vectors <file>', 'for glove: a GloVe or word2vec text file (GloVe 6B, 200 dimensions, downloaded)')
    .option('--pivot <language>', `for back-translate: de, ru, zh, or any with --translators (${defaults.pivot})`)
    .option('--translators <there,back>', 'two ONNX translation models, by hub name or folder (OPUS-MT)', list)
    .option('--translate-share <x>', `share of sentences to back-translate (${defaults.translateShare})`, number);
}

export function recipeOf(options: RecipeOptions): Recipe {
  const given = Object.entries(options).filter(([name]) => Object.hasOwn(shape, name));
  const weight = options.weight ?? (options.weightRun === undefined ? undefined : 'f1');
  return check(recipe, { ...Object.fromEntries(given), techniques: options.technique, weight });
}
