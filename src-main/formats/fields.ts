/** The fields of a record in a user's file, as other tools spell them. */
import { z } from 'zod';
import { MISSING } from '../domain/metadata.ts';
import type { Source } from './source.ts';

export const text = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()], {
    error: ({ input }) => (input == null ? 'is missing' : 'should be text'),
  })
  .transform((value) => String(value).toWellFormed());

/** With the words that a spreadsheet writes in the commonest languages. */
const YES = /^(true|t|yes|y|1([.,]0+)?|x|[✓✔]|wahr|ja|vrai|oui|verdadero|verdadeiro|s[iíì]|sim|vero|waar)$/i;
const NO = /^(false|f|no|n|0([.,]0+)?|falsch|nein|faux|non|falso|não|onwaar|nee)$/i;

const spelling = (value: unknown): string =>
  typeof value === 'object' && value !== null ? '?' : String(value ?? '').trim();

/** A whole number, also as tables and data frames spell it: "12", "12.0", "1,234". */
export const offset = z
  .unknown()
  .transform((value, context) => {
    const spelled = spelling(value);
    if (MISSING.test(spelled)) return undefined;
    if (/^[-+]?\d{1,3}([,.'\s]\d{3})+$/.test(spelled) && typeof value === 'string')
      return Number(spelled.replace(/[^-\d]/g, ''));
    const number = Number(spelled.replace(/,(0+)$/, '.$1'));
    if (Number.isInteger(number)) return number;
    context.addIssue({ code: 'custom', message: `should be a whole number, not "${spelled.slice(0, 40)}"` });
    return z.NEVER;
  })
  .optional();

/** Yes or no; undefined when it is left blank. */
export const flag = z
  .unknown()
  .transform((value, context) => {
    const spelled = spelling(value);
    if (MISSING.test(spelled)) return undefined;
    if (YES.test(spelled) || NO.test(spelled)) return YES.test(spelled);
    context.addIssue({ code: 'custom', message: `should be true or false, not "${spelled.slice(0, 40)}"` });
    return z.NEVER;
  })
  .optional();

/** Checks a record's shape, or throws an error that names the field and its place. */
export function shaped<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: Source,
  where: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue.path.length > 0 ? `"${z.core.toDotPath(issue.path)}"` : 'the record';
  if (issue.code !== 'invalid_type') throw source.error(`${field} ${issue.message}`, where);
  const isMissing = issue.message.endsWith('undefined') || issue.expected === 'nonoptional';
  const problem = isMissing ? 'is missing' : `should be ${issue.expected === 'array' ? 'a list' : 'an object'}`;
  throw source.error(`${field} ${problem}`, where);
}
