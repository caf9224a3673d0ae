/** Terms about a metadata field. What a value may be follows from the field's type. */
import { metaKey, metaLabel, spell, type MetaField, type MetaValue } from '../metadata.ts';
import { oneOf } from './names.ts';
import { metaField, QueryError, term, type Token, type TypedTerm } from './syntax.ts';

const NUMBER = /^-?(\d+(\.\d+)?|\.\d+)(e[-+]?\d{1,3})?$/i;
const DATE = /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T\d\d(:\d\d){0,2})?)?)?$/;
const TRUTHS = new Map(
  Object.entries({ true: 'true', yes: 'true', 1: 'true', false: 'false', no: 'false', 0: 'false' }),
);

const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** Case is free, and `_` or `-` may stand for a space. */
export const metaFieldsLike = <Field extends MetaField>(typed: string, fields: Field[]): Field[] =>
  fields.filter(({ name }) => loosely(name) === loosely(typed));

export function findMetaField<Field extends MetaField>(token: Token, fields: Field[]): Field {
  if (fields.length === 0) throw new QueryError('This dataset has no metadata.', token);
  const alike = metaFieldsLike(token.text, fields);
  if (alike.length === 1) return alike[0];
  const names = fields.map(({ name }) => name);
  return fields[names.indexOf(oneOf(token, names, 'metadata field'))];
}

/** The term for the questions that share a value: for a date its day, and for a list any of its items. */
export function termForValue({ name, type }: Pick<MetaField, 'name' | 'type'>, value: MetaValue): string {
  const text = type === 'date' ? String(value).slice(0, 'yyyy-mm-dd'.length) : metaLabel(String(value));
  return term(metaField(name), type === 'list' ? spell(value)!.labels : text);
}

/** Gives numbers and dates as typed, ranges included, `true` or `false`, or the keys of texts. */
export function checkMetaValues(field: MetaField, typed: TypedTerm): string[] {
  const { operator = ':', runs, values } = typed;
  const name = metaField(field.name);
  if (runs.length > 0) throw new QueryError(`${name} takes no run after @.`, runs[0]);
  if (values.length === 0 || values.some(({ text }) => text.trim() === '')) {
    throw new QueryError(`${name} needs a value. For any value, write meta:${name.slice('meta.'.length)}.`, typed);
  }
  if (field.type === 'number' || field.type === 'date') {
    if (operator !== ':' && (values.length > 1 || values[0].text.includes('..')))
      throw new QueryError(`Only one ${field.type} can follow ${operator}.`, typed);
    return values.map((value) => checkRange(field, value));
  }
  if (operator !== ':') {
    const since = field.example === undefined ? '' : `, since it has values such as "${field.example}"`;
    throw new QueryError(`${name} is neither a number nor a date such as 2021-03-31${since}. Write ${name}:…`, typed);
  }
  return values.map((value) => (field.type === 'boolean' ? checkTruth(name, value) : checkText(field, value)));
}

function checkRange({ name, type }: MetaField, value: Token): string {
  const ends = value.text.split('..');
  const [low, high = low] = ends;
  if (ends.length > 2 || !ends.every((end) => (type === 'number' ? NUMBER : DATE).test(end))) {
    const examples = type === 'number' ? ['>1', ':0..1'] : ['>=2021-03-31', ':2021-03', ':2019..2021'];
    const written = examples.map((example) => metaField(name) + example).join(' or ');
    throw new QueryError(`${metaField(name)} takes a ${type} or a range, as in ${written}.`, value);
  }
  if (type === 'number' ? Number(low) > Number(high) : low.slice(0, high.length) > high)
    throw new QueryError(`Write the ${type === 'number' ? 'smaller number' : 'earlier date'} first.`, value);
  return value.text;
}

function checkTruth(name: string, value: Token): string {
  const truth = TRUTHS.get(value.text.toLowerCase());
  if (!truth) throw new QueryError(`${name} is true or false.`, value);
  return truth;
}

function checkText({ name, values, isListed }: MetaField, value: Token): string {
  const key = metaKey(value.text);
  if (!isListed || values.some((each) => metaKey(each) === key)) return key;
  return metaKey(oneOf(value, values, `value of ${metaField(name)} called`));
}
