import ExcelJS from 'exceljs';
import { UserError } from '../../contract/errors.ts';
import type { TableOptions } from '../../contract/formats.ts';
import { bytes, count } from '../../present/wording.ts';
import type { Outgoing } from '../datasets/given.ts';
import { FLAT_HEADERS, flatRows } from '../datasets/rows.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { convertedText } from './converted-cell.ts';
import { findHeader, gridTable, LINES_SEARCHED_FOR_HEADER, type Line, type Table } from './table.ts';
import { loadCells } from './xlsx-archive.ts';

/** Excel's own limits. */
const EXCEL = { cellCharacters: 32_767, rows: 1_048_576 };
/** What XML would drop or change, and text that looks like the escape for it. */
const NEEDS_ESCAPE = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF]|_(?=x[\dA-Fa-f]{4})/gu;

function cellText(value: ExcelJS.CellValue): string {
  if (typeof value !== 'object') return String(value ?? '');
  if (value && 'richText' in value) return value.richText.map(({ text }) => text).join('');
  return value && 'error' in value ? value.error : '';
}

function linesOf(sheet: ExcelJS.Worksheet): Line[] {
  const lines: Line[] = [];
  sheet.eachRow((row, number) => {
    const line: Required<Line> = {
      cells: [],
      converted: [],
      uncalculated: [],
      where: `sheet "${sheet.name}", row ${number}`,
    };
    row.eachCell(({ master: { value, type, numFmt } }, column) => {
      if (type === ExcelJS.ValueType.Formula) line.uncalculated.push(column - 1);
      const isNumeric = (typeof value === 'number' || value instanceof Date) && Number.isFinite(Number(value));
      const converted = isNumeric ? { value, format: numFmt ?? '' } : undefined;
      line.converted[column - 1] = converted;
      line.cells[column - 1] = converted ? convertedText(converted) : cellText(value);
    });
    lines.push({ ...line, cells: Array.from(line.cells, (cell) => cell ?? '') });
  });
  return lines;
}

export async function openWorkbook(source: Source, { sheet, columns }: TableOptions): Promise<Table> {
  const workbook = await loadCells(source);
  const sheets = workbook.worksheets
    .map((sheet) => ({ name: sheet.name, isVisible: sheet.state === 'visible', lines: linesOf(sheet) }))
    .filter(({ lines }) => lines.length > 0)
    .map((sheet) => ({
      ...sheet,
      ...findHeader(
        sheet.lines.slice(0, LINES_SEARCHED_FOR_HEADER).map(({ cells }) => cells),
        columns,
      ),
    }));
  if (sheets.length === 0) throw source.error('is empty');
  const all = sheets.map(({ name }) => name);
  const ranked = sheets.toSorted((a, b) => Number(b.isVisible) - Number(a.isVisible) || b.score - a.score);
  const chosen =
    sheet === undefined ? ranked[0] : sheets.find(({ name }) => name.toLowerCase() === sheet.toLowerCase());
  if (!chosen) throw source.error(`has no sheet named "${sheet}". Its sheets are: ${all.join(', ')}`);
  const { lines, index, name } = chosen;
  // A sheet has no separator to get wrong: a cell beside the table is a remark.
  const header = lines[index].cells;
  const within = (): Line[] => lines.map((line) => ({ ...line, cells: line.cells.slice(0, header.length) }));
  const rivals =
    sheet === undefined ? ranked.filter(({ isVisible, score }) => isVisible && score >= 2).map(({ name }) => name) : [];
  return {
    ...gridTable(source, header, index, within),
    sheets: { all, chosen: name, rivals: rivals.length > 1 ? rivals : [] },
  };
}

export async function* writeWorkbook(dataset: Outgoing): AsyncGenerator<Uint8Array> {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet('Questions', { views: [{ state: 'frozen', ySplit: 1 }] });
  sheet.columns = FLAT_HEADERS.map((header) => ({
    header,
    width: ['question', 'context', 'answer'].includes(header) ? 50 : 16,
  }));
  sheet.getRow(1).font = { bold: true };
  const refuse = (problem: string): UserError => new UserError('refused', `${problem} Export it in another format.`);
  let size = 0;
  let passage = '' as string | number;
  for await (const cells of flatRows(dataset)) {
    if (cells.some((cell) => String(cell).length > EXCEL.cellCharacters)) {
      throw refuse(
        `The question "${cells[0]}" has a text longer than the ${count(EXCEL.cellCharacters)} characters that fit in a cell.`,
      );
    }
    // An estimate of the XML: a repeated text is stored once, and each row has its markup.
    const context = cells[FLAT_HEADERS.indexOf('context')];
    size += Buffer.byteLength(cells.filter((cell) => cell !== passage).join('')) + 600;
    passage = context;
    if (size > LIMITS.workbookBytes || sheet.rowCount >= EXCEL.rows)
      throw refuse(`The dataset is past the limit of ${bytes(LIMITS.workbookBytes)} for a workbook.`);
    sheet.addRow(
      cells.map((cell) =>
        typeof cell === 'number'
          ? cell
          : cell.replace(
              NEEDS_ESCAPE,
              (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
            ) || null,
      ),
    );
  }
  yield new Uint8Array(await workbook.xlsx.writeBuffer());
}
