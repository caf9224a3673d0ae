import type { z } from 'zod';
import { settingOf } from '../contract/setting.ts';
import { showValue } from './wording.ts';

/** A group's settings as a record shows them: in the group's order, by label, and without those that were left out. */
export function labelled(
  group: z.ZodObject<Record<string, z.ZodType>>,
  settings: object,
): { key: string; label: string; text: string }[] {
  const values = new Map<string, unknown>(Object.entries(settings));
  return Object.entries(group.shape).flatMap(([key, schema]) => {
    const value = values.get(key);
    if (value === undefined) return [];
    const { label, choices } = settingOf(schema);
    const named = (one: unknown): string =>
      choices.find((choice) => choice.value === String(one))?.label ?? showValue(one);
    return { key, label, text: [value].flat().map(named).join(', ') };
  });
}
