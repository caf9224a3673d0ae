import type { ImportedMetadata } from '../contract/metadata.ts';
import { META_TYPE_LABELS, type MetaField } from '../domain/metadata.ts';
import { count, firstOf, plural } from './wording.ts';

const NAMED = { fields: 12, values: 5, ids: 3 };

export const describeFields = (fields: Pick<MetaField, 'name' | 'type'>[]): string =>
  firstOf(
    fields.map(({ name, type }) => `${name} (${META_TYPE_LABELS[type]})`),
    NAMED.fields,
  );

export function describeValues({ type, values, isListed }: MetaField): string {
  const isRange = (type === 'number' || type === 'date') && isListed && values.length > NAMED.values;
  if (isRange) return `${values[0]} to ${values.at(-1)}`;
  return values.length === 0 ? 'long texts' : firstOf(values, NAMED.values, isListed ? values.length : Infinity);
}

export function describeJoin({ matched, types, unknown, unknownIds, replaced }: ImportedMetadata, of: number): string {
  const fields = describeFields(Object.entries(types).map(([name, type]) => ({ name, type })));
  const sentences = [
    `Joined to ${count(matched)} of ${plural(of, 'question')}: ${fields}.`,
    replaced > 0 && `${plural(replaced, 'value was', 'values were')} replaced.`,
    unknown > 0 &&
      `${plural(unknown, 'row has', 'rows have')} an id that the dataset lacks (${firstOf(unknownIds, NAMED.ids, unknown)}).`,
  ];
  return sentences.filter(Boolean).join(' ');
}
