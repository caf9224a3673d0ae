/** A setting is a schema with its words. Forms, flags, records and error messages all read them from here. */
import { z } from 'zod';

export interface Words {
  label: string;
  /** One sentence that names no default: whoever shows it adds that. */
  help: string;
  /** With its argument, as `--lr <x>`. A yes-or-no setting gives the plain form, as `--protect`. */
  flag?: string;
  /** What it means to leave out a setting that has no default value. */
  unset?: string;
  /** What to call its values, where their own names say too little. For free text, these are suggestions. */
  choices?: Record<string, string>;
  /** For a list of fixed length: what each of its places holds. */
  parts?: string[];
  /** The window offers to browse for it. */
  path?: 'file' | 'folder';
}

export interface Setting extends Omit<Words, 'choices'> {
  kind: 'number' | 'boolean' | 'choice' | 'list' | 'text';
  /** Empty where any value will do. */
  choices: { value: string; label: string }[];
  /** Its default; undefined where `unset` says what happens. */
  usual: unknown;
}

const registry = z.registry<Words>();

/** Gives a schema its words. Its range and default stay the schema's own. */
export function setting<Schema extends z.ZodType>(schema: Schema, words: Words): Schema {
  const described = schema.describe(words.help);
  registry.add(described, words);
  return described;
}

/** The schema inside a default, an optional or the like. */
export function innerSchema(schema: z.core.$ZodType): z.core.$ZodType | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'pipe') return def.in;
  return 'innerType' in def ? def.innerType : undefined;
}

export function wordsOf(schema: z.core.$ZodType): Words | undefined {
  const inner = innerSchema(schema);
  return registry.get(schema) ?? (inner && wordsOf(inner));
}

/** All that a control or a flag needs to know. */
export function settingOf(schema: z.ZodType): Setting {
  const words = wordsOf(schema);
  if (!words) throw new Error('This schema was not made with setting().');
  const whole = z.toJSONSchema(schema, { io: 'input' });
  // "One or a list of them" is shown as a list.
  const shape = whole.anyOf?.find(({ type }) => type === 'array') ?? whole;
  const item = shape.type === 'array' ? (shape.items as z.core.JSONSchema.JSONSchema) : shape;
  const values = item.enum?.map(String) ?? Object.keys(words.choices ?? {});
  const choices = values.map((value) => ({ value, label: words.choices?.[value] ?? value }));
  return { ...words, kind: kindOf(shape), choices, usual: whole.default };
}

function kindOf({ type, enum: values }: z.core.JSONSchema.JSONSchema): Setting['kind'] {
  if (type === 'array') return 'list';
  if (type === 'boolean') return 'boolean';
  if (type === 'number' || type === 'integer') return 'number';
  return values ? 'choice' : 'text';
}
