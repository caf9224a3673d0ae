/** How models, and their runs, are named. */
import { DEFAULT_MODEL, type ModelRef, type ModelSource } from '../contract/models.ts';

/** The last part of a folder's path or a hub name. */
export const shortName = (name: string): string => name.split(/[\\/]/).findLast(Boolean) ?? name;

export const refOf = (source: ModelSource): ModelRef => (source.kind === 'workspace' ? source.id : source.name);

export const runNameFor = (model: string, dataset: string): string =>
  `${model === DEFAULT_MODEL ? 'squad' : shortName(model) || 'model'}-on-${dataset}`;
