import type { Table } from '../../contract/table.ts';

export type Grid = (string | number | boolean | null | undefined)[][];

/** Figures are unrounded, and a column with intervals is followed by their two ends. */
function gridOf({ columns, rows }: Table): Grid {
  const hasIntervals = columns.map((_, column) => rows.some((row) => row[column].low != null));
  const header = columns.flatMap(({ label }, column) =>
    hasIntervals[column] ? [label, `${label} low`, `${label} high`] : label,
  );
  const body = rows.map((row) =>
    row.flatMap(({ text, value, low, high, aside, tone }, column): Grid[number] => {
      const first = value !== undefined ? value : aside && tone === 'warn' ? `${text} (${aside})` : text;
      return hasIntervals[column] ? [first, low, high] : [first];
    }),
  );
  return [header, ...body];
}

/** One table is a plain CSV. Several follow each other, each under its title and with an empty row between. */
export function tablesGrid(tables: Table[]): Grid {
  if (tables.length === 1) return gridOf(tables[0]);
  return tables.flatMap((table) => [[], [table.title], ...gridOf(table)]).slice(1);
}
