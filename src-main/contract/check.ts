import type { z } from 'zod';
import { UserError } from './errors.ts';

/** Says what is allowed and what was given, for the commonest slips. */
const plainly: z.core.$ZodErrorMap = (issue) => {
  const given = JSON.stringify(issue.input);
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}, not ${given}`;
  if (typeof issue.input !== 'number') return undefined;
  if (issue.code === 'too_big')
    return `must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}, not ${given}`;
  if (issue.code !== 'too_small') return undefined;
  return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}, not ${given}`;
};

/** Gives the value with its defaults, or a usage error that names each wrong field. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainly });
  if (result.success) return result.data;
  const lines = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new UserError('usage', lines.join('\n'));
}
