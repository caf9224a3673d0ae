/** Finds and changes one setting of an experiment by its name, such as `rate` or `in-domain.train.seed`. */
import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { mistakesIn } from '../../contract/check.ts';
import { UserError } from '../../contract/errors.ts';
import {
  SETTING_GROUPS,
  startingModel,
  type ExperimentSpec,
  type SettingGroup,
  type Stage,
} from '../../contract/experiment-file.ts';
import { showValue } from '../../present/wording.ts';

export type Path = PropertyKey[];

/** A mistake in an experiment, with the place in its file. */
export class Problem extends Error {
  readonly path: Path;

  constructor(path: Path, message: string, options?: ErrorOptions) {
    super(message, options);
    this.path = path;
  }
}

export const describeProblem = ({ path, message }: Problem): string =>
  path.length > 0 ? `${path.join('.')}: ${message}` : message;

/** For the command line. What the workspace refused names its own subject; a wrong setting is named as a file has it. */
export function asUserError(error: unknown): unknown {
  if (!(error instanceof Problem)) return error;
  return error.cause instanceof UserError ? error.cause : new UserError('usage', describeProblem(error));
}

export type Settings = Pick<ExperimentSpec, 'from' | 'stages'>;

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
  const [mistake] = mistakesIn(schema, value);
  if (mistake) throw new Problem(at, mistake.problem);
  return schema.parse(value);
}

/** Where a row got a setting of one of its stages from: its own changes, the sweep, the stage or the experiment. */
export function placeOf(spec: ExperimentSpec, row: string, stage: Stage | null, key: string, value: unknown): Path {
  const isIt = (name: string): boolean => name === key || name === `${stage?.name}.${key}`;
  const shortened = (name: string): string => name.replace(/(^|\.)(train|augment)\./, '$1');
  const named = spec.rows.findIndex(({ name }) => name === row);
  const changes = named >= 0 ? spec.rows[named].set : spec.sweep.settings;
  const name = Object.keys(changes).findLast((name) => isIt(shortened(name)));
  if (name !== undefined) {
    if (named >= 0) return ['rows', named, 'set', name];
    const index = spec.sweep.settings[name].findIndex((swept) => showValue(swept) === showValue(value));
    if (index >= 0) return ['sweep', 'settings', name, index];
  }
  const index = spec.stages.findIndex(({ name }) => name === stage?.name);
  const group = GROUPS.find((group) => Object.hasOwn(SETTING_GROUPS[group], key));
  if (!group || ((key === 'data' || key === 'val') && spec.stages[index][key] === undefined)) return [key];
  return group === 'stage' ? ['stages', index, key] : ['stages', index, group, key];
}
