import { readFile } from 'node:fs/promises';
import { basename } from 'node:path/posix';
import { promisify } from 'node:util';
import ExcelJS from 'exceljs';
import JSZip from 'jszip';
import yauzl from 'yauzl';
import { UserError } from '../../contract/errors.ts';
import { bytes, count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { columnNumber, plainSheet, withoutPrefix } from './xlsx-markup.ts';

const BOOK_PARTS = /^xl\/(workbook\.xml|_rels\/workbook\.xml\.rels|sharedStrings\.xml|styles\.xml)$/;
const SHEET_PART = /^xl\/worksheets\/[^/]+\.xml$/;
const IGNORED_NODES = [
  'cols',
  'conditionalFormatting',
  'dataValidations',
  'drawing',
  'extLst',
  'hyperlinks',
  'picture',
  'tableParts',
];

/** Unpacks every part once, keeping nothing: yauzl fails a part that is larger than it claims. */
async function checkArchive(source: Source): Promise<void> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(source.path, { lazyEntries: true });
  let unpacked = 0;
  let isWorkbook = false;
  await new Promise((resolve, reject) => {
    zip.on('error', reject).on('end', resolve);
    zip.on('entry', (entry: yauzl.Entry) => {
      isWorkbook ||= entry.fileName === 'xl/workbook.xml';
      unpacked += entry.uncompressedSize;
      if (unpacked > LIMITS.workbookBytes) {
        return reject(
          source.pastLimit(
            `unpacks to more than the limit of ${bytes(LIMITS.workbookBytes)} for a workbook. Save the sheet as CSV`,
          ),
        );
      }
      zip.openReadStream(entry, (error, stream) =>
        error
          ? reject(error)
          : stream
              .on('error', reject)
              .on('end', () => zip.readEntry())
              .resume(),
      );
    });
    zip.readEntry();
  }).finally(() => zip.close());
  if (!isWorkbook)
    throw source.error('is a zip archive, but not an Excel workbook. Unpack it, or save it as .xlsx or CSV');
}

function mergedCells(sheet: string): number {
  return sheet
    .matchAll(/<mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)/g)
    .reduce(
      (sum, [, left, top, right, bottom]) =>
        sum + (Math.abs(columnNumber(right) - columnNumber(left)) + 1) * (Math.abs(Number(bottom) - Number(top)) + 1),
      0,
    );
}

/**
 * Loads a workbook's cells and nothing else. exceljs fails on the comments, tables and charts that other
 * libraries write, and lists every cell of a named, validated or merged range, however large.
 */
export async function loadCells(source: Source): Promise<ExcelJS.Workbook> {
  try {
    await checkArchive(source);
    const whole = await JSZip.loadAsync(await readFile(source.path));
    const cells = new JSZip();
    let merged = 0;
    // exceljs finds a sheet only under a name like sheet1.xml.
    const sheets = whole.file(SHEET_PART).map(({ name }) => basename(name));
    const numbered = (name: string): string => `worksheets/sheet${sheets.indexOf(name) + 1}.xml`;
    for (const part of whole.file(BOOK_PARTS)) {
      const xml = withoutPrefix(await part.async('string'));
      cells.file(
        part.name,
        part.name.endsWith('.rels')
          ? xml.replace(/(?<=Target=["'])(?:\/xl\/)?worksheets\/([^"'/]+)/g, (_, name: string) => numbered(name))
          : xml.replace(/<definedNames>.*<\/definedNames>/s, ''),
      );
    }
    for (const part of whole.file(SHEET_PART)) {
      const xml = withoutPrefix(await part.async('string'));
      merged += mergedCells(xml);
      cells.file(`xl/${numbered(basename(part.name))}`, plainSheet(xml));
    }
    if (merged > LIMITS.mergedCells)
      throw source.pastLimit(`is past the limit of ${count(LIMITS.mergedCells)} merged cells`);
    return await new ExcelJS.Workbook().xlsx.load(await cells.generateAsync({ type: 'arraybuffer' }), {
      ignoreNodes: IGNORED_NODES,
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw source.error('cannot be read as a workbook: it is cut short or damaged. Save it again, or as CSV');
  }
}
