/** A question's further fields. A value is typed by its spelling, so a table gives the same in every file format. */
import type { RawFields } from './types.ts';

export type MetaType = 'number' | 'boolean' | 'date' | 'list' | 'text';
type Scalar = string | number | boolean;
/** A date is its ISO text. */
export type MetaValue = Scalar | Scalar[];
export type Metadata = Record<string, MetaValue>;

export const META_TYPE_LABELS: Record<MetaType, string> = {
  number: 'number',
  boolean: 'true or false',
  date: 'date',
  list: 'list',
  text: 'text',
};

export interface MetaField {
  name: string;
  type: MetaType;
  /** The first of its different values, sorted; of a list, its items. */
  values: string[];
  /** Whether it has no others. */
  isListed: boolean;
  /** Of a text field: the first value that is no number. */
  example?: string;
}

export const META_LIMITS = { fields: 1000, nameLength: 200 };
/** A value must fit into a query, so only this many of its characters are compared. */
const COMPARED_LENGTH = 1000;
const DECIMALS_KEPT = 10_000;
const LISTED = { values: 200, length: 200 };

/** How tables and data frames spell a value that is not there. */
export const MISSING = /^(|nan|none|null|#?n\/?a|<na>|-)$/i;

/** With a leading zero or plus, or more digits than a number holds, it is an id. */
const NUMBER = /^-?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)(e[-+]?\d{1,3})?$/i;
/** A number with a decimal comma, or with a point after grouped digits. "1,234" could be either, and is neither. */
const WITH_COMMA = /^(?!-?[1-9]\d{0,2},\d{3}$)-?(\d+|\d{1,3}([.\s]\d{3})+),\d+$/;
const GROUPED = /^-?\d{1,3}(,\d{3})+\.\d+$/;
const DATE = /^(\d{4}[-/]\d\d[-/]\d\d|\d\d\.\d\d\.\d{4})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?))?$/;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** A value as a query or a group names it. */
export const metaLabel = (text: string): string => oneLine(text).slice(0, COMPARED_LENGTH).trimEnd().toWellFormed();

/** Texts are the same value when they differ only in case or spacing. */
export const metaKey = (text: string): string => metaLabel(text).normalize().toLowerCase();

const SCORE_NAME = /\b(em|f1|exact match|rouge\w*|bleu)\b|\b(acc|accuracy|(in)?correct(ness)?|wrong)$/;

/** Whether a field's name, such as `bert_f1` or `isCorrect`, says that it was worked out from a model's answers. */
export function namesScore(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  return SCORE_NAME.test(words.join(' ').toLowerCase());
}

export const showMeta = (value: MetaValue): string => [value].flat().join(', ');

export const compareLabels = new Intl.Collator('en', { numeric: true }).compare;

/** A value in each form that its field may come to need, since the field's type is known only after its last value. */
export interface SpeltValue {
  text: string;
  /** `missing` is a word such as NA, which is a value only in a text field. */
  type: MetaType | 'missing';
  /** What filters compare unless the field is text: a number, 1 or 0, an ISO date, or the items' keys as JSON. */
  typed: number | string | null;
  /** What it adds to its field's values. */
  labels: string[];
}

function textOf(raw: unknown): string {
  if (raw instanceof Date) return raw.toJSON()?.replace(/(T00:00:00)?\.000Z$/, (_, day) => (day ? '' : 'Z')) ?? '';
  if (typeof raw !== 'object' || raw === null) return String(raw ?? '').toWellFormed();
  return JSON.stringify(raw, (_, value: unknown) =>
    typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value),
  );
}

function itemsOf(text: string): Scalar[] | undefined {
  if (!text.startsWith('[') || !text.endsWith(']')) return undefined;
  try {
    const items = JSON.parse(text) as unknown[];
    return items.every((item) => typeof item !== 'object') ? (items as Scalar[]) : undefined;
  } catch {
    return undefined;
  }
}

function numberOf(text: string): number | undefined {
  let plain = text.replace(/^−/, '-');
  if (WITH_COMMA.test(plain)) plain = plain.replace(/[.\s]/g, '').replace(',', '.');
  else if (GROUPED.test(plain)) plain = plain.replaceAll(',', '');
  return NUMBER.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

function dateOf(text: string): string | undefined {
  const [, written, clock] = DATE.exec(text) ?? [];
  const day = written?.split('.').reverse().join('-').replaceAll('/', '-');
  if (!day || !new Date(day).toJSON()?.startsWith(day)) return undefined;
  return clock ? `${day}T${clock}` : day;
}

/** Undefined for a blank. */
export function spell(raw: unknown): SpeltValue | undefined {
  const text = textOf(raw);
  const bare = text.trim();
  if (bare === '') return undefined;
  const as = (type: SpeltValue['type'], typed: SpeltValue['typed'], labels = [metaLabel(bare)]): SpeltValue => ({
    text,
    type,
    typed,
    labels,
  });
  const number = numberOf(bare);
  if (number !== undefined) return as('number', number);
  if (/^(true|false)$/i.test(bare)) return as('boolean', Number(/^t/i.test(bare)));
  if (MISSING.test(bare)) return as('missing', null);
  const date = dateOf(bare);
  if (date) return as('date', date);
  const labels = itemsOf(bare)
    ?.map((item) => metaLabel(String(item)))
    .filter(Boolean);
  if (!labels) return as('text', null);
  return labels.length > 0
    ? as('list', JSON.stringify([...new Set(labels.map(metaKey))]), labels)
    : as('missing', null);
}

/** A record's filled fields, by their names on one line. */
export function spellFields(fields: RawFields): Map<string, SpeltValue> {
  const values = new Map<string, SpeltValue>();
  for (const [header, raw] of Object.entries(fields)) {
    const value = spell(raw);
    if (value) values.set(oneLine(header).toWellFormed() || 'unnamed', value);
  }
  return values;
}

/** Whether only the spelling differs, as in 2020 and 2020.0. */
export function isSameValue(text: string, other: SpeltValue): boolean {
  const { type, typed } = spell(text)!;
  if (type !== other.type) return false;
  return typed === null ? oneLine(text).toLowerCase() === oneLine(other.text).toLowerCase() : typed === other.typed;
}

/** A stored value as its field's type has it. */
export function metaValue(type: MetaType, text: string, typed: SpeltValue['typed']): MetaValue | undefined {
  if (type === 'text') return text;
  if (typed === null) return undefined;
  if (type === 'list') return itemsOf(text.trim());
  return type === 'boolean' ? typed === 1 : typed;
}

/** Finds a field's type and lists its values, a value at a time. */
export class FieldSurvey {
  readonly #types = new Set<MetaType>();
  readonly #values = new Map<string, string>();
  readonly #missing = new Map<string, string>();
  readonly #decimals = new Map<SpeltValue['typed'], string>();
  #isListed = true;
  #example?: string;

  /** `isText` keeps a field text where only some of its values are seen, as in a split. */
  constructor(isText = false) {
    if (isText) this.#types.add('text');
  }

  add(value: SpeltValue): void {
    const { labels } = value;
    const type = this.#isVersion(value) ? 'text' : value.type;
    if (type !== 'missing') this.#types.add(type);
    if (type !== 'missing' && type !== 'number') this.#example ??= labels[0]?.slice(0, 40);
    const values = type === 'missing' ? this.#missing : this.#values;
    for (const label of labels) {
      if (!this.#isListed && values.size === LISTED.values) return;
      const key = metaKey(label);
      if (values.has(key)) continue;
      if (values.size < LISTED.values && label.length <= LISTED.length) values.set(key, label);
      else this.#isListed = false;
    }
  }

  /** 3.10 beside 3.1 is another version or clause, and not the same number. */
  #isVersion({ type, typed, labels: [label] }: SpeltValue): boolean {
    if (type !== 'number' || Number.isInteger(typed) || !/^[1-9]\d*\.\d\d?$/.test(label)) return false;
    const earlier = this.#decimals.get(typed);
    if (earlier === undefined && this.#decimals.size < DECIMALS_KEPT) this.#decimals.set(typed, label);
    return earlier !== undefined && earlier !== label;
  }

  finish(name: string): MetaField {
    const type = this.#types.size === 1 ? [...this.#types][0] : 'text';
    const given = [...this.#values.values(), ...(type === 'text' ? this.#missing.values() : [])];
    const isMeasured = type === 'number' || type === 'date';
    const labels = isMeasured ? [...new Set(given.map((label) => String(spell(label)!.typed)))] : given;
    const order = type === 'number' ? (a: string, b: string) => Number(a) - Number(b) : compareLabels;
    return {
      name,
      type,
      values: type === 'boolean' ? ['true', 'false'] : labels.sort(order),
      // A text field compares a list's whole text, which is not among the values.
      isListed: this.#isListed && (type === 'list' || !this.#types.has('list')),
      example: type === 'text' ? this.#example : undefined,
    };
  }
}
