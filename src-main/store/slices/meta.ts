/** SQL for a metadata field of the question `f`. A slice joins the field as `m` and its id wherever that is mentioned. */
import type { CheckedTerm } from '../../domain/query/parse.ts';
import { metaValueId, type StoredField } from '../metadata.ts';
import { anyOf } from './columns.ts';

type Bind = (value: string | number) => string;

export function metaJoinSql(alias: string): string {
  return `LEFT JOIN meta_values ${alias} ON ${alias}.id = ${metaValueId(alias.slice(1), 'f.id')}`;
}

/** What is compared, sorted and grouped: null without a value. */
export const metaSql = ({ id, type }: StoredField): string =>
  type === 'text' ? `ifnull(m${id}.key, m${id}.text)` : `m${id}.typed`;

/** The value for a table's cell. It needs no join, so there can be any number. */
export function metaCellSql({ id, type }: StoredField): string {
  const cells = {
    text: 'text',
    number: 'typed',
    date: 'typed',
    boolean: `CASE typed WHEN 1 THEN 'true' WHEN 0 THEN 'false' END`,
    list: 'iif(typed IS NULL, NULL, text)',
  };
  return `(SELECT ${cells[type]} FROM meta_values WHERE id = ${metaValueId(id, 'f.id')})`;
}

export function metaConditionSql(field: StoredField, { operator, values }: CheckedTerm, bind: Bind): string {
  const column = metaSql(field);
  const listed = (): string => values.map((value) => bind(value)).join(', ');
  if (field.type === 'text') return `${column} IN (${listed()})`;
  if (field.type === 'list') return `EXISTS (SELECT 1 FROM json_each(${column}) WHERE value IN (${listed()}))`;
  if (field.type === 'boolean') return `${column} IN (${values.map((value) => Number(value === 'true'))})`;
  // A date is cut to the length of what it is compared with, so that 2021 stands for the whole year.
  const compare = (sign: string, value: string): string =>
    field.type === 'number'
      ? `${column} ${sign} ${bind(Number(value))}`
      : `substr(${column}, 1, ${value.length}) ${sign} ${bind(value)}`;
  if (operator !== ':') return compare(operator, values[0]);
  const ranges = values.map((value) => value.split('..'));
  return anyOf(ranges.map(([low, high = low]) => `(${compare('>=', low)} AND ${compare('<=', high)})`));
}
