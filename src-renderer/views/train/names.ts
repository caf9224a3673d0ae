import type { ModelRef, ModelSource } from '../../../src-main/contract/models.ts';

/** The last part of a folder's path or a hub name. */
export const shortName = (name: string): string => name.split(/[\\/]/).findLast(Boolean) ?? name;

export const refOf = (source: ModelSource): ModelRef => (source.kind === 'workspace' ? source.id : source.name);

export function unusedName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let n = 2; taken.includes(name); n++) name = `${wanted}-${n}`;
  return name;
}
