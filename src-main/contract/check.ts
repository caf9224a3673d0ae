import type { z } from 'zod';
import { UserError } from './errors.ts';
import { innerSchema, wordsOf, type Words } from './setting.ts';

/** What is wrong with one field. */
export interface Mistake {
  /** For a form to find the field by; never shown. */
  path: PropertyKey[];
  /** Empty when the value as a whole is wrong. */
  label: string;
  /** The option that would set it, such as `--lr`. */
  flag: string;
  problem: string;
}

/** Names each wrong field by its label. The command line words it again, by flag. */
export class WrongInput extends UserError {
  readonly mistakes: Mistake[];

  constructor(mistakes: Mistake[]) {
    super('usage', mistakes.map(({ label, problem }) => (label ? `${label}: ${problem}` : problem)).join('\n'));
    this.mistakes = mistakes;
  }
}

const TYPES: Partial<Record<string, string>> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
};

/** Says what is allowed and what was given. A schema's own message comes first. */
const plainly: z.core.$ZodErrorMap = (issue) => {
  const given = typeof issue.input === 'number' ? String(issue.input) : JSON.stringify(issue.input);
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}, not ${given}`;
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return 'is needed';
    return TYPES[issue.expected] && `must be ${TYPES[issue.expected]}, not ${given}`;
  }
  if (issue.code !== 'too_big' && issue.code !== 'too_small') return undefined;
  const isBig = issue.code === 'too_big';
  const limit = isBig ? issue.maximum : issue.minimum;
  const bound = isBig ? 'at most' : 'at least';
  if (typeof issue.input === 'number') {
    const strictBound = isBig ? 'below' : 'above';
    return `must be ${issue.inclusive ? bound : strictBound} ${limit}, not ${given}`;
  }
  if (!isBig && limit === 1) return 'cannot be empty';
  return `must have ${bound} ${limit} ${typeof issue.input === 'string' ? 'characters' : 'entries'}`;
};

/** The words of the innermost setting on the way to a field. */
function wordsAt(schema: z.core.$ZodType | undefined, path: PropertyKey[]): Words | undefined {
  if (!schema) return undefined;
  const inside = path.length > 0 ? wordsAt(childOf(schema, path[0]), path.slice(1)) : undefined;
  return inside ?? wordsOf(schema);
}

function childOf(schema: z.core.$ZodType, key: PropertyKey): z.core.$ZodType | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'object') return def.shape[String(key)];
  if (def.type === 'array') return def.element;
  const inner = innerSchema(schema);
  return inner && childOf(inner, key);
}

function toMistake(schema: z.ZodType, { path, message }: z.core.$ZodIssue): Mistake {
  const words = wordsAt(schema, path);
  // A field that is no setting goes by its own name: `datasetId` is "Dataset", and `--dataset`.
  const key = path.findLast((part) => typeof part === 'string') ?? '';
  const parts = key
    .replace(/Id(s?)$/, '$1')
    .split(/(?=[A-Z])/)
    .map((part) => part.toLowerCase());
  return {
    path,
    label: words?.label ?? parts.join(' ').replace(/^./, (letter) => letter.toUpperCase()),
    flag: words?.flag?.split(' ')[0] ?? `--${parts.join('-')}`,
    problem: message,
  };
}

/** Empty when the value is right. */
export function mistakesIn(schema: z.ZodType, value: unknown): Mistake[] {
  const issues = schema.safeParse(value, { error: plainly }).error?.issues ?? [];
  return issues.map((issue) => toMistake(schema, issue));
}

/** Gives the value with its defaults, or a usage error that names each wrong field. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainly });
  if (result.success) return result.data;
  throw new WrongInput(result.error.issues.map((issue) => toMistake(schema, issue)));
}
