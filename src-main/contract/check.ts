import type { z } from 'zod';
import { UserError } from './errors.ts';

/** Gives the value with its defaults, or a usage error that names each wrong field. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const lines = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new UserError('usage', lines.join('\n'));
}
