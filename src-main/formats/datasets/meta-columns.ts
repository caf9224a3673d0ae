/** A dataset's metadata as the columns of a table. */
import type { Metadata, MetaType } from '../../domain/metadata.ts';
import { guard } from '../tables/csv.ts';
import { TOKEN_COLUMNS } from '../tables/table.ts';
import { hasMeaning } from './row-columns.ts';
import type { Outgoing } from './written.ts';

export interface MetaColumn {
  header: string;
  type: MetaType;
  /** Null where the question has no value. */
  of(meta: Metadata | undefined): Metadata[string] | null;
}

/** What tells the other layouts apart, and what an import takes off a name. */
const STRUCTURE = /^(qas|paragraphs|data|header|format)$|^meta(data)?($|\.)/;

/** Whether an import would read a column of this name as something else. */
function isTaken(name: string): boolean {
  return hasMeaning(name) || TOKEN_COLUMNS.includes(name) || STRUCTURE.test(name) || guard(name) !== name;
}

/** A column has its field's name, after `meta.` if that is taken. */
export const metaColumns = ({ metadata }: Outgoing): MetaColumn[] =>
  metadata.map(({ name, type }) => ({
    header: isTaken(name) ? `meta.${name}` : name,
    type,
    of: (meta) => (meta && Object.hasOwn(meta, name) ? meta[name] : null),
  }));

/** For a cell that can hold no list. */
export const flatValue = (value: Metadata[string] | null): string | number | boolean | null =>
  Array.isArray(value) ? JSON.stringify(value) : value;
