/** Which of a table's columns a dataset is read from, beyond those that have a role. */
import { COLUMN_ROLES, type ColumnMapping, type ColumnRole } from '../../contract/formats.ts';
import { findColumn, plainHeader } from '../tables/columns.ts';
import { extras } from './given.ts';

const EXTRA_COLUMNS = Object.keys(extras.shape);
const UNANSWERABLE_HEADERS = ['isimpossible', 'impossible', 'isunanswerable', 'unanswerable', 'noanswer'];
const ANSWERABLE_HEADERS = ['isanswerable', 'answerable', 'hasanswer', 'ispossible'];

/** Other tools carry Spanwise's own fields along, but spell the answers their way. */
export const isOwnExport = (headers: string[]): boolean =>
  ['answer_start', 'state', 'original_id', 'scoring'].every((name) => headers.includes(name));

/** Says what keeps a table from being read with this mapping, if anything does. */
export function mappingProblem(headers: string[], mapping: ColumnMapping): string | undefined {
  const found = `Its columns are: ${headers
    .slice(0, 20)
    .map((header) => header.slice(0, 40))
    .join(', ')}`;
  const unknown = Object.values(mapping).find((name) => name !== null && !headers.includes(name));
  if (unknown !== undefined) return `has no column named "${unknown}". ${found}`;
  const lacking = (['question', 'passage'] as ColumnRole[]).filter((role) => !mapping[role]);
  if (lacking.length === 0) return undefined;
  const roles = lacking.map((role) => COLUMN_ROLES[role].toLowerCase()).join(' or ');
  return `has no ${roles} column that can be recognised. ${found}. Choose the columns in the import dialog, or with --columns`;
}

/** Columns such as "Answer 2" beside the answer's. */
export function furtherAnswers(headers: string[], mapping: ColumnMapping): string[] {
  const stem = (header: string): string => plainHeader(header).replace(/\d+$/, '');
  const { answer } = mapping;
  return answer
    ? headers.filter((header) => !Object.values(mapping).includes(header) && stem(header) === stem(answer))
    : [];
}

/** A column of yes and no that says which questions have no answer. */
export interface FlagColumn {
  header: string;
  /** The value that means "unanswerable". */
  unanswerable: boolean;
}

export function flagColumn(headers: string[], mapping: ColumnMapping): FlagColumn | undefined {
  const free = headers.filter((header) => !Object.values(mapping).includes(header));
  const header = findColumn(free, [...UNANSWERABLE_HEADERS, ...ANSWERABLE_HEADERS]);
  return header === undefined
    ? undefined
    : { header, unanswerable: UNANSWERABLE_HEADERS.includes(plainHeader(header)) };
}

export function usedColumns(headers: string[], mapping: ColumnMapping): string[] {
  const flag = flagColumn(headers, mapping)?.header;
  const used = [...Object.values(mapping), ...furtherAnswers(headers, mapping), ...EXTRA_COLUMNS, flag];
  if (mapping.answer) used.push('detected_answers', 'annotation_id');
  return headers.filter((header) => used.includes(header));
}
