/** What the builder knows of each setting. All but the labels comes from the schema of experiment files. */
import { z } from 'zod';
import { SETTING_GROUPS, type SettingGroup } from '../../../src-main/contract/experiment-file.ts';
import { showValue } from '../../../src-main/present/wording.ts';

type Key = { [Group in SettingGroup]: keyof (typeof SETTING_GROUPS)[Group] }[SettingGroup] | 'from';

const LABELS: Partial<Record<string, string>> = {
  from: 'Starting model',
  data: 'Training set',
  val: 'Validation set',
  holdout: 'Holdout',
  skip: 'Skip the stage',
  maxSteps: 'Steps',
  freeze: 'Frozen layers',
  reinitLayers: 'Fresh top layers',
  evalEvery: 'Evaluate every',
  patience: 'Early stopping',
  warmup: 'Warm-up',
  clipNorm: 'Clipping',
  maxAnswerLength: 'Longest answer',
  seed: 'Fixed seed',
  sample: 'Sampling',
  target: 'Apply to',
  protect: 'Protect meaning',
  weight: 'Weight by',
  weightRun: 'Run for the weights',
  translateShare: 'Share translated',
} satisfies Partial<Record<Key, string>>;

export interface Setting {
  key: string;
  label: string;
  kind: 'number' | 'boolean' | 'list' | 'text';
  choices?: string[];
  usual: unknown;
  help?: string;
}

export function settingOf(group: SettingGroup, key: string): Setting {
  const schemas: Record<string, z.ZodType> = SETTING_GROUPS[group];
  const { type, enum: choices, default: usual, description: help } = z.toJSONSchema(schemas[key], { io: 'input' });
  const isList = type === 'array' || key === 'techniques';
  const kind = isList
    ? 'list'
    : type === 'boolean'
      ? type
      : type === 'number' || type === 'integer'
        ? 'number'
        : 'text';
  return { key, label: labelOf(key), kind, choices: choices?.map(String), usual, help };
}

/** Takes a setting's name as a file has it, with or without its stage. */
export function labelOf(name: string): string {
  const parts = name.split('.');
  const key = parts.pop()!;
  const words = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return [...parts, LABELS[key] ?? words[0].toUpperCase() + words.slice(1)].join(': ');
}

const GROUP_TITLES: Record<SettingGroup, string> = { train: 'Training', augment: 'Augmentation', stage: 'Data' };
const GROUPS = Object.keys(GROUP_TITLES) as SettingGroup[];

/** The names that a row or a sweep can use, in groups for a menu. */
export function settingMenu(stages: string[]): { title: string; names: string[] }[] {
  const prefixes = stages.length > 1 ? stages.map((stage) => `${stage}.`) : [''];
  const groups = prefixes.flatMap((prefix) =>
    GROUPS.map((group) => ({
      title: `${prefix.replace('.', ': ')}${GROUP_TITLES[group]}`,
      names: Object.keys(SETTING_GROUPS[group]).flatMap((key) => (key === 'seed' ? [] : prefix + key)),
    })),
  );
  return [...groups, { title: 'Model', names: ['from'] }];
}

export function settingNamed(name: string): Setting | undefined {
  const key = name.split('.').at(-1)!;
  const group = GROUPS.find((candidate) => Object.hasOwn(SETTING_GROUPS[candidate], key));
  return group && settingOf(group, key);
}

/** The reverse of `showValue`. Text that does not fit stays text, so that the estimate says what is wrong with it. */
export function readValue(setting: Setting | undefined, typed: string): unknown {
  const text = typed.trim();
  if (text === '' || text === showValue(null)) return null;
  if (setting?.kind === 'list') return text === showValue([]) ? [] : text.split('+').map((part) => part.trim());
  if (setting?.kind === 'boolean')
    return [true, false].find((value) => showValue(value) === text.toLowerCase()) ?? text;
  return setting?.kind === 'number' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Orders the values of a setting or a column: numbers by size, the rest as text. */
export const byValue = (a: string | number, b: string | number): number =>
  Number(a) - Number(b) || String(a).localeCompare(String(b), 'en', { numeric: true });
