/** Expands an experiment's named rows and its sweep into the set-ups that its table compares. */
import {
  MAX_TRIALS,
  SETTING_GROUPS,
  stageRecipe,
  type ExperimentSpec,
  type SettingGroup,
  type SettledStage,
  type SetUp,
  type Stage,
} from '../../contract/experiment-file.ts';
import { recipe, type Technique } from '../../contract/recipe.ts';
import { shortName } from '../../present/models.ts';
import { showValue, count } from '../../present/wording.ts';
import { groupOf, placeOf, Problem, suggest, withSetting, type Path, type Settings } from './settings.ts';

interface Change {
  setting: string;
  value: unknown;
  at: Path;
}

interface SweptChange extends Change {
  /** Its part of the row's name. */
  words: string;
}

/** Absolute, or of more parts than a hub name. A name that an experiment gave has spaces around its slashes. */
const IS_PATH = /^(?:~|\.{0,2})\/|\\|^[A-Za-z]:\/|\S\/.*\S\//;

/** Decides what picks the checkpoint of a stage that states no holdout. */
export type PickingRule = (stage: Pick<Stage, 'data' | 'val'>) => Pick<SettledStage, 'holdout' | 'val'>;

const NO_RECIPE = stageRecipe.parse({});

export const techniquesOf = ({ augment }: Stage): Technique[] => [augment.techniques].flat();

export function expandRows(spec: ExperimentSpec, picking: PickingRule): SetUp[] {
  requireDistinct(spec.stages, 'stages');
  requireDistinct(spec.rows, 'rows');
  const rows = spec.rows.map(({ name, set }, row) => {
    const changes = Object.entries(set).map(([setting, value]) => ({
      setting,
      value,
      at: ['rows', row, 'set', setting],
    }));
    return setUp(spec, name, changes, picking);
  });
  const seen = new Set(rows.map(identity));
  for (const changes of sweepPoints(spec)) {
    const row = setUp(spec, nameOf(changes), changes, picking);
    if (seen.has(identity(row))) continue;
    seen.add(identity(row));
    while (rows.some(({ name }) => name === row.name)) row.name += ' (swept)';
    rows.push(row);
  }
  requireEffect(spec, rows);
  const names = rows.map(({ name }) => name);
  if (spec.baseline !== undefined && !names.includes(spec.baseline)) {
    throw new Problem(['baseline'], `No row is named "${spec.baseline}". ${suggest(spec.baseline, names)}`);
  }
  return rows;
}

/** The settings that differ between rows, and each row's values of them; null where one does not apply. */
export function variedSettings(rows: SetUp[]): { settings: string[]; values: (string | null)[][] } {
  const severalStages = new Set(rows.flatMap(({ stages }) => stages.map(({ name }) => name))).size > 1;
  const cells = rows.map(({ from, stages }) => {
    const shown = new Map([['from', from]]);
    for (const stage of stages) {
      for (const group of ['augment', 'train', 'stage'] satisfies SettingGroup[]) {
        for (const key of Object.keys(SETTING_GROUPS[group])) {
          if (group === 'augment' && key !== 'techniques' && techniquesOf(stage).length === 0) continue;
          const name = [severalStages && stage.name, key === 'seed' && group, key].filter(Boolean).join('.');
          shown.set(name, showValue(groupOf(stage, group)[key]));
        }
      }
    }
    return shown;
  });
  const settings = [...new Set(cells.flatMap((shown) => [...shown.keys()]))].filter(
    (name) => new Set(cells.flatMap((shown) => shown.get(name) ?? [])).size > 1,
  );
  return { settings, values: cells.map((shown) => settings.map((name) => shown.get(name) ?? null)) };
}

function sweepPoints({ sweep, rows, seeds }: ExperimentSpec): SweptChange[][] {
  const axes = Object.entries(sweep.settings).map(([setting, values]) =>
    wordsFor(setting, values).map((words, index): SweptChange => ({
      setting,
      value: values[index],
      words,
      at: ['sweep', 'settings', setting, index],
    })),
  );
  const isGrid = sweep.mode === 'grid';
  const points = axes.reduce((size, { length }) => (isGrid ? size * length : size + length), 1);
  const trials = (rows.length + (axes.length > 0 ? points : 0)) * seeds.length;
  if (trials > MAX_TRIALS) {
    throw new Problem(['sweep'], `That makes ${count(trials)} trials; the most is ${count(MAX_TRIALS)}.`);
  }
  if (axes.length === 0) return rows.length > 0 ? [] : [[]];
  if (!isGrid) return [[], ...axes.flat().map((change) => [change])];
  return axes.reduce<SweptChange[][]>(
    (grid, axis) => grid.flatMap((point) => axis.map((last) => [...point, last])),
    [[]],
  );
}

const nameOf = (changes: SweptChange[]): string => changes.map(({ words }) => words).join(', ') || 'base';

/** A row's name passes to its models and runs, and so to exports: it holds no path. Namesakes get a number. */
function wordsFor(setting: string, values: unknown[]): string[] {
  const short = (value: unknown): string =>
    showValue([value].flat().map((each) => (typeof each === 'string' && IS_PATH.test(each) ? shortName(each) : each)));
  const namesakes = Map.groupBy(values, short);
  return values.map((value) => {
    const alike = [...new Set(namesakes.get(short(value))!.map(showValue))];
    const shown = alike.length > 1 ? `${short(value)} ${alike.indexOf(showValue(value)) + 1}` : short(value);
    return setting === 'techniques' ? shown : `${setting} ${shown}`;
  });
}

function setUp(spec: ExperimentSpec, name: string, changes: Change[], picking: PickingRule): SetUp {
  const { from, stages } = changes.reduce<Settings>(
    (settings, change) => withSetting(settings, change.setting, change.value, change.at),
    spec,
  );
  const resolve = (stage: Stage): SettledStage => {
    const techniques = techniquesOf(stage);
    const augment = techniques.length > 0 ? { ...stage.augment, techniques } : NO_RECIPE;
    const issue = techniques.length > 0 && recipe.safeParse(augment).error?.issues[0];
    if (issue) {
      const key = String(issue.path[0]);
      const at = placeOf(spec, name, stage, key, groupOf(stage, 'augment')[key]);
      throw new Problem(at, changes.length > 0 ? `${issue.message} (in the row "${name}")` : issue.message);
    }
    const sets = { data: stage.data ?? spec.data, val: stage.val ?? spec.val };
    const { holdout, val } = stage.holdout === undefined ? picking(sets) : { ...sets, holdout: stage.holdout };
    return { ...stage, data: sets.data, holdout, val: holdout > 0 ? undefined : val, augment };
  };
  return { name, from, stages: stages.filter(({ skip }) => !skip).map(resolve) };
}

function identity({ from, stages }: SetUp): string {
  const values = (stage: Stage): unknown[] =>
    Object.entries(SETTING_GROUPS).map(([group, shape]) =>
      Object.keys(shape).map((key) => groupOf(stage, group as SettingGroup)[key]),
    );
  return JSON.stringify([from, stages.map(values)]);
}

function requireDistinct(list: { name: string }[], field: string): void {
  const again = list.findIndex(({ name }, index) => list.findIndex((other) => other.name === name) < index);
  if (again >= 0)
    throw new Problem([field, again, 'name'], `"${list[again].name}" is used twice. Give each its own name.`);
}

/** Settings that no row heeds would cost a night, and show something other than was asked. */
function requireEffect({ sweep, stages }: ExperimentSpec, rows: SetUp[]): void {
  const used = rows.flatMap((row) => row.stages);
  const refuse = (at: Path, reason: string): never => {
    throw new Problem(at, `This would change nothing: ${reason}.`);
  };
  const noRecipe = used.every((stage) => techniquesOf(stage).length === 0) && 'no row has an augmentation technique';
  for (const setting of Object.keys(sweep.settings)) {
    const key = setting.split('.').at(-1)!;
    const at = ['sweep', 'settings', setting];
    if (noRecipe && Object.hasOwn(SETTING_GROUPS.augment, key) && key !== 'seed') refuse(at, noRecipe);
    if (key === 'epochs' && used.every(({ train }) => train.maxSteps))
      refuse(at, 'a number of steps is given, which takes the place of epochs');
  }
  for (const [index, { augment }] of stages.entries()) {
    const dosed = (['rate', 'sample', 'repeats'] as const).find((key) => augment[key] !== NO_RECIPE[key]);
    if (noRecipe && dosed) refuse(['stages', index, 'augment', dosed], noRecipe);
  }
}
