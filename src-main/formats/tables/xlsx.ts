/** A workbook as a table: the sheet that holds it, and that sheet's rows. */
import { Worker } from 'node:worker_threads';
import { UserError } from '../../contract/errors.ts';
import type { FileOptions } from '../../contract/formats.ts';
import { workbookEntry } from '../../paths.ts';
import { count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { convertedText } from './converted-cell.ts';
import { findHeader, gridTable, LINES_SEARCHED_FOR_HEADER, type Line, type Table } from './table.ts';
import { threadReply } from './thread-reply.ts';
import { checkArchive } from './xlsx-archive.ts';
import type { Sheet, WorkbookCells } from './xlsx-thread.ts';

const UNREADABLE =
  'cannot be read as a workbook: it is cut short, damaged or written in an unusual way. Open it in a spreadsheet, and save it again or as CSV';

async function readSheets(source: Source): Promise<Sheet[]> {
  let thread: Worker | undefined;
  try {
    const size = await checkArchive(source);
    thread = new Worker(workbookEntry, { workerData: source.path, execArgv: [] });
    const sheets = await threadReply<WorkbookCells>(thread, source, size);
    if (sheets !== 'too-many-merged-cells') return sheets;
    throw source.pastLimit(`is past the limit of ${count(LIMITS.mergedCells)} merged cells`);
  } catch (error) {
    source.signal?.throwIfAborted();
    if ((error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY')
      throw source.pastLimit('has more cells than fit in memory. Save the sheet as CSV');
    throw error instanceof UserError ? error : source.error(UNREADABLE);
  } finally {
    await thread?.on('error', () => {}).terminate();
  }
}

/** A sheet has no separator to get wrong: a cell to the right of the table's `width` is a remark. */
function* linesOf({ name, rows }: Sheet, width = Infinity): Generator<Line> {
  for (const [number, row] of rows) {
    const line: Required<Line> = {
      cells: [],
      converted: [],
      uncalculated: [],
      where: `sheet "${name}", row ${number}`,
    };
    for (const [column, { text, converted }] of row) {
      if (column >= width) continue;
      if (text === undefined && !converted) line.uncalculated.push(column);
      line.converted[column] = converted;
      line.cells[column] = converted ? convertedText(converted) : (text ?? '');
    }
    yield { ...line, cells: Array.from(line.cells, (cell) => cell ?? '') };
  }
}

export async function openWorkbook(source: Source, { sheet, columns }: FileOptions): Promise<Table> {
  const sheets = (await readSheets(source))
    .filter(({ rows }) => rows.size > 0)
    .map((sheet) => {
      const first = Array.from(linesOf(sheet).take(LINES_SEARCHED_FOR_HEADER), ({ cells }) => cells);
      const found = findHeader(first, columns);
      return { ...sheet, ...found, header: first[found.index] };
    });
  if (sheets.length === 0) throw source.error('is empty');
  const all = sheets.map(({ name }) => name);
  const ranked = sheets.toSorted((a, b) => Number(b.isVisible) - Number(a.isVisible) || b.score - a.score);
  const chosen =
    sheet === undefined ? ranked[0] : sheets.find(({ name }) => name.toLowerCase() === sheet.toLowerCase());
  if (!chosen) throw source.error(`has no sheet named "${sheet}". Its sheets are: ${all.join(', ')}`);
  const { header, index, name } = chosen;
  const rivals =
    sheet === undefined ? ranked.filter(({ isVisible, score }) => isVisible && score >= 2).map(({ name }) => name) : [];
  return {
    ...gridTable(source, header, index, () => linesOf(chosen, header.length)),
    sheets: { all, chosen: name, rivals: rivals.length > 1 ? rivals : [] },
  };
}
