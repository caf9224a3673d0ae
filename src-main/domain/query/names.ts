/** Finds the name that was meant, or says which there are. */
import { closest, distance } from 'fastest-levenshtein';
import { QueryError, quote, type Token } from './syntax.ts';

const NAMES_LISTED = 12;

/** A name that stands outside a query needs no quotation marks, but may have them. */
export function nameToken(written: string): Token {
  const text = /^".*"$/s.test(written) ? written.slice(1, -1).replace(/\\(["\\])/g, '$1') : written;
  return { text, from: 0, to: written.length };
}

/** With `byStart`, the start of a name will do when only one name has it. */
export function oneOf(token: Token, names: string[], noun: string, byStart = false): string {
  if (names.includes(token.text)) return token.text;
  const lower = token.text.toLowerCase();
  const same = names.filter((name) => name.toLowerCase() === lower);
  const found = same.length === 0 && byStart ? names.filter((name) => name.toLowerCase().startsWith(lower)) : same;
  if (found.length === 1) return found[0];
  const listed = names.slice(0, NAMES_LISTED).map(quote).join(', ') + (names.length > NAMES_LISTED ? ', …' : '.');
  const hint = suggestion(lower, names) ?? (names.length > 0 ? `Choose from ${listed}` : '');
  throw new QueryError(`There is no ${noun} "${token.text}". ${hint}`.trim(), token);
}

export function suggestion(typed: string, names: string[]): string | undefined {
  if (names.length === 0 || typed === '') return undefined;
  const nearest = closest(typed, names);
  const likely =
    distance(typed, nearest) <= Math.min(2, typed.length / 2) ? nearest : names.find((name) => name.startsWith(typed));
  return likely && `Did you mean ${quote(likely)}?`;
}
