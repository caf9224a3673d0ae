/** Finds and changes one setting of an experiment by its name, such as `rate` or `in-domain.train.seed`. */
import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import {
  SETTING_GROUPS,
  startingModel,
  type SettingGroup,
  type SetUp,
  type Stage,
} from '../../contract/experiment-file.ts';

type Path = PropertyKey[];

/** A mistake in an experiment, with the place in its file. */
export class Problem extends Error {
  readonly path: Path;

  constructor(path: Path, message: string) {
    super(message);
    this.path = path;
  }
}

export type Settings = Omit<SetUp, 'name'>;

const GROUPS = Object.keys(SETTING_GROUPS) as SettingGroup[];
const NAMES = ['from', ...new Set(GROUPS.flatMap((group) => Object.keys(SETTING_GROUPS[group])))];

export const groupOf = (stage: Stage, group: SettingGroup): Record<string, unknown> =>
  group === 'stage' ? stage : stage[group];

export function suggest(word: string, known: string[]): string {
  const near = word === 'lr' ? 'learningRate' : closest(word, known);
  const isNear = known.includes(near) && (word === 'lr' || distance(word.toLowerCase(), near.toLowerCase()) <= 2);
  return isNear ? `Did you mean "${near}"?` : `Choose from ${known.join(', ')}.`;
}

/** A copy with the setting changed: in the stage that the name starts with, else in every stage. Null resets it. */
export function withSetting<Base extends Settings>(base: Base, name: string, value: unknown, at: Path): Base {
  if (name === 'from') return { ...base, from: parse(startingModel, value, at) };
  const parts = name.split('.');
  const key = parts.pop()!;
  const named = parts.at(-1) === 'train' || parts.at(-1) === 'augment' ? parts.pop() : undefined;
  const stageName = parts.join('.');
  const groups = GROUPS.filter((group) => (named ?? group) === group && Object.hasOwn(SETTING_GROUPS[group], key));
  if (groups.length === 0) throw new Problem(at, `"${name}" is not a setting. ${suggest(key, NAMES)}`);
  if (groups.length > 1) throw new Problem(at, 'List seeds under "seeds", or fix one as train.seed or augment.seed.');
  const stageNames = base.stages.map((stage) => stage.name);
  if (stageName && !stageNames.includes(stageName)) {
    throw new Problem(at, `There is no stage named "${stageName}". ${suggest(stageName, stageNames)}`);
  }

  const [group] = groups;
  const schemas: Record<string, z.ZodType> = SETTING_GROUPS[group];
  const parsed = parse(schemas[key], value ?? undefined, at);
  const stages = structuredClone(base.stages);
  for (const stage of stages) if (!stageName || stage.name === stageName) groupOf(stage, group)[key] = parsed;
  return { ...base, stages };
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown, at: Path): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw new Problem(at, result.error.issues[0].message);
  return result.data;
}
