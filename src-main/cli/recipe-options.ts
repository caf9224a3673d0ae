import type { Command } from 'commander';
import { check } from '../contract/check.ts';
import { recipe, recipeSettings, type Recipe } from '../contract/recipe.ts';
import { addSettingOptions, settingsFrom } from './settings.ts';

export type RecipeOptions = Partial<Omit<Recipe, 'techniques'>> & { technique?: string[] };

export const addRecipeOptions = (command: Command): Command => addSettingOptions(command, recipeSettings);

export function recipeOf(options: RecipeOptions): Recipe {
  const weight = options.weight ?? (options.weightRun === undefined ? undefined : 'f1');
  return check(recipe, { ...settingsFrom(options, recipeSettings), weight });
}
