/** The spelling of a query: terms to text and back. What the terms mean is in fields.ts. */

export type Operator = ':' | '<' | '<=' | '>' | '>=';

/** `-field@run:a,b`. Terms combine with AND, and a term's values with OR. */
export interface Term {
  negated: boolean;
  field: string;
  runs: string[];
  operator: Operator;
  values: string[];
}

/** A stretch of the query's text, in UTF-16 units, end exclusive. */
export interface Range {
  from: number;
  to: number;
}

export interface Token extends Range {
  text: string;
  /** Set when its quotation mark is never closed. */
  open?: boolean;
}

/** A term as it was typed, finished or not. */
export interface TypedTerm extends Range {
  negated: boolean;
  /** Undefined for plain words, which are searched for. */
  field?: Token;
  /** The name after `meta.` */
  meta?: Token;
  runs: Token[];
  operator?: Operator;
  values: Token[];
}

export class QueryError extends Error implements Range {
  readonly from: number;
  readonly to: number;

  constructor(message: string, { from, to }: Range) {
    super(message);
    this.from = from;
    this.to = to;
  }
}

export const MAX_QUERY_LENGTH = 4000;

const SPACE = /\s+/y;
const NEGATION = /-(?=\S)/y;
const FIELD = /[a-z][a-z\d]*(?=[@:<>=])/iy;
const META_FIELD = /meta\.(?=(?:"(?:[^"\\]|\\.)*"|“[^”]*”|[^\s"“@:<>=]*)[@:<>=])/isy;
const OPERATOR = /:?[<>]=?|[:=]/y;
const QUOTED = /"((?:[^"\\]|\\.?)*)("?)|“([^”]*)(”?)/sy;
const BARE_NAME = /[^\s@:<>=]*/y;
const BARE_VALUE = /[^\s,]*/y;
const BARE_WORD = /meta\.["“][^"”]*["”]?|\S*/iy;

/** Never fails, so that half-typed text can be completed. `parseQuery` finds the faults. */
export function scanQuery(text: string): TypedTerm[] {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    return match;
  };
  const token = (bare: RegExp): Token => {
    const from = at;
    const quoted = take(QUOTED);
    if (!quoted) return { text: take(bare)![0], from, to: at };
    const inside = quoted[3] ?? quoted[1].replace(/\\(["\\])/g, '$1');
    return { text: inside, from, to: at, open: !(quoted[2] || quoted[4]) };
  };

  const terms: TypedTerm[] = [];
  for (take(SPACE); at < text.length; take(SPACE)) {
    const typed: TypedTerm = { from: at, to: at, negated: take(NEGATION) !== null, runs: [], values: [] };
    const meta = take(META_FIELD);
    const field = meta ?? take(FIELD);
    if (field) {
      if (meta) typed.meta = token(BARE_NAME);
      typed.field = { text: meta ? 'meta' : field[0], from: field.index, to: at };
      while (take(/@/y)) typed.runs.push(token(BARE_NAME));
      const operator = take(OPERATOR)?.[0];
      if (operator) {
        typed.operator = (/[<>]=?/.exec(operator)?.[0] ?? ':') as Operator;
        do typed.values.push(token(BARE_VALUE));
        while (take(/,/y));
      }
    } else {
      typed.values.push(token(BARE_WORD));
    }
    typed.to = at;
    terms.push(typed);
  }
  return terms;
}

/** A name or a text as it must be typed. */
export function quote(value: string): string {
  return /^[^\s"“,@:<>=\\]+$/.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}

/** A metadata field as a query spells it, for `term`. */
export const metaField = (name: string): string => `meta.${quote(name)}`;

/** The text of one term, quoted as needed: `term('alen', 20, { runs: ['base'], operator: '>=' })`. */
export function term(
  field: string,
  value: string | number | string[],
  { negated = false, runs = [], operator = ':' }: Partial<Pick<Term, 'negated' | 'runs' | 'operator'>> = {},
): string {
  const values = [value].flat().map(String);
  const isPlainWord = field === 'text' && values.length === 1 && !/^(-|(AND|OR|NOT)$)/.test(values[0]);
  const head = isPlainWord ? '' : `${field}${runs.map((run) => `@${quote(run)}`).join('')}${operator}`;
  return `${negated ? '-' : ''}${head}${values.map(quote).join(',')}`;
}

/** Each term as it was typed. */
export const termTexts = (query: string): string[] => scanQuery(query).map(({ from, to }) => query.slice(from, to));

/** A query with more terms, less those that it has already. A later `among` includes the earlier, and takes its place. */
export function narrowQuery(query: string, ...more: string[]): string {
  const texts = [query, ...more].flatMap(termTexts);
  const isAmong = (text: string): boolean => /^among:/i.test(text);
  const among = texts.findLast(isAmong);
  return [...new Set(texts.filter((text) => !isAmong(text) || text === among))].join(' ');
}
