import type { Table } from '../../contract/table.ts';
import { spreadsheetCsv, type CsvCell } from '../tables/csv.ts';

/** Figures are unrounded, and a column with intervals is followed by their two ends. */
function gridOf({ columns, rows }: Table): { header: string[]; body: CsvCell[][] } {
  const hasIntervals = columns.map((_, column) => rows.some((row) => row[column].low != null));
  return {
    header: columns.flatMap(({ label }, column) =>
      hasIntervals[column] ? [label, `${label} low`, `${label} high`] : label,
    ),
    body: rows.map((row) =>
      row.flatMap(({ text, value, low, high, aside, tone }, column): CsvCell[] => {
        const first = value !== undefined ? value : aside && tone === 'warn' ? `${text} (${aside})` : text;
        return hasIntervals[column] ? [first, low, high] : [first];
      }),
    ),
  };
}

/** One table is a plain CSV. Several follow each other, each under its title and with an empty row between. */
export function reportCsv(tables: Table[]): AsyncGenerator<string> {
  const grids = tables.map(gridOf);
  if (tables.length === 1) return spreadsheetCsv(grids[0].header, grids[0].body);
  const rows = grids.flatMap(({ header, body }, index) => [[], [tables[index].title], header, ...body]);
  return spreadsheetCsv([tables[0].title], rows.slice(2));
}
