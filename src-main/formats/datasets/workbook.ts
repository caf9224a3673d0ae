/** Writes a dataset's flat table as an Excel workbook. */
import writeExcelFile, { type Row } from 'write-excel-file/node';
import { UserError } from '../../contract/errors.ts';
import { bytes, count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import { flatHeaders, flatRows } from './flat-table.ts';
import type { Outgoing } from './written.ts';

/** Excel's own limits. */
const EXCEL = { cellCharacters: 32_767, rows: 1_048_576 };
const WIDE_COLUMNS = ['question', 'context', 'answer'];
/** What XML or its writer would drop or change, and text that looks like the escape for it. */
const NEEDS_ESCAPE = /[^\P{Cc}\t\n]|[\uFFFD\p{Noncharacter_Code_Point}]|_(?=x[\dA-Fa-f]{4})/gu;

const escapeUnit = (unit: string): string => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;

function escape(text: string): string {
  // The writer looks its texts up in a plain object, and so loses one such as "constructor".
  if (text in Object.prototype) return escapeUnit(text[0]) + text.slice(1);
  return text.replace(NEEDS_ESCAPE, (character) => character.split('').map(escapeUnit).join(''));
}

const refuse = (problem: string): UserError => new UserError('refused', `${problem} Export it in another format.`);

export async function* writeWorkbook(dataset: Outgoing): AsyncGenerator<Uint8Array> {
  const headers = flatHeaders(dataset);
  const rows: Row[] = [headers.map((header) => ({ value: escape(header), fontWeight: 'bold' }))];
  let size = 0;
  let passage: unknown = '';
  for await (const cells of flatRows(dataset)) {
    if (cells.some((cell) => String(cell).length > EXCEL.cellCharacters)) {
      throw refuse(
        `The question "${cells[0]}" has a text longer than the ${count(EXCEL.cellCharacters)} characters that fit in a cell.`,
      );
    }
    // An estimate of the XML: a repeated text is stored once, and each row has its markup.
    size += Buffer.byteLength(cells.filter((cell) => cell !== passage).join('')) + 600;
    passage = cells[headers.indexOf('context')];
    if (size > LIMITS.workbookBytes || rows.length >= EXCEL.rows)
      throw refuse(`The dataset is past the limit of ${bytes(LIMITS.workbookBytes)} for a workbook.`);
    rows.push(cells.map((cell) => (typeof cell === 'string' ? escape(cell) || null : cell)));
  }
  const columns = headers.map((header) => ({ width: WIDE_COLUMNS.includes(header) ? 50 : 16 }));
  yield await writeExcelFile(rows, { sheet: 'Questions', columns, stickyRowsCount: 1 }).toBuffer();
}
