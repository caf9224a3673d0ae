/** Reads a workbook's cells on a thread that can be ended: the library parses a sheet in one go, for seconds. */
import { readFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { convertBinary } from '@borgar/xlsx-convert';
import { isDateFormat } from 'numfmt';
import { LIMITS } from '../limits.ts';
import { serialDate, type ConvertedCell } from './converted-cell.ts';

/** With neither field, a formula that has no saved result. */
export interface SheetCell {
  text?: string;
  converted?: ConvertedCell;
}

export interface Sheet {
  name: string;
  isVisible: boolean;
  /** By row number, then by column from 0. Empty cells and rows are left out. */
  rows: Map<number, Map<number, SheetCell>>;
}

export type WorkbookCells = Sheet[] | 'too-many-merged-cells';

interface Position {
  row: number;
  column: number;
}

type Worksheet = (typeof workbook.sheets)[number];

// The library reads a date cell's local time, but JavaScript takes a bare day as UTC: west of Greenwich, the day before.
const parseDate = Date.parse;
Date.parse = (text) => parseDate(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text.replace(/Z$/, ''));

const workbook = await convertBinary(await readFile(workerData as string), 'workbook.xlsx', {
  skipMerged: false,
  reportUnsupported: false,
  // In place of a copy of the image.
  imageCallback: () => '',
});
/** A passage stands in many rows. As one object, it is copied to the other thread once. */
const texts = new Map<string, SheetCell>();

function position(address: string): Position {
  const digits = address.search(/\d/);
  const column = [...address.slice(0, digits)].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return { row: Number(address.slice(digits)), column: column - 1 };
}

function toCell({ v: value, f: formula, s: style = 0 }: Worksheet['cells'][string]): SheetCell | undefined {
  if (value == null) return formula === undefined ? undefined : {};
  if (typeof value === 'number' && Number.isFinite(value)) {
    const format = workbook.styles?.[style]?.numberFormat ?? '';
    const epoch = workbook.calculationProperties?.epoch;
    const date = isDateFormat(format) ? serialDate(value, format, epoch === 1904) : undefined;
    return { converted: { value: date ?? value, format } };
  }
  const text = String(value);
  if (!texts.has(text)) texts.set(text, { text });
  return text === '' ? undefined : texts.get(text);
}

const mergesOf = ({ merges = [] }: Worksheet): Position[][] => merges.map((range) => range.split(':').map(position));

function toSheet(sheet: Worksheet): Sheet {
  const rows: Sheet['rows'] = new Map();
  const put = (row: number, column: number, cell: SheetCell): void => {
    rows.set(row, (rows.get(row) ?? new Map<number, SheetCell>()).set(column, cell));
  };
  for (const address in sheet.cells) {
    const cell = toCell(sheet.cells[address]);
    const { row, column } = position(address);
    if (cell) put(row, column, cell);
  }
  for (const [first, last] of mergesOf(sheet)) {
    const cell = rows.get(first.row)?.get(first.column);
    if (!cell) continue;
    for (let row = first.row; row <= last.row; row++) {
      for (let column = first.column; column <= last.column; column++) put(row, column, cell);
    }
  }
  // A merge may have filled a row that comes before others.
  return { name: sheet.name, isVisible: !sheet.hidden, rows: new Map([...rows].sort(([a], [b]) => a - b)) };
}

const mergedCells = workbook.sheets
  .flatMap(mergesOf)
  .reduce((sum, [first, last]) => sum + (last.row - first.row + 1) * (last.column - first.column + 1), 0);
const cells: WorkbookCells =
  mergedCells > LIMITS.mergedCells ? 'too-many-merged-cells' : workbook.sheets.flatMap(toSheet);
parentPort?.postMessage(cells);
