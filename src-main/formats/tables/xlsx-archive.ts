import { bytes } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { checkZip } from '../zip.ts';

/** Gives the size of the workbook's parts, unpacked. */
export async function checkArchive(source: Source): Promise<number> {
  let unpacked = 0;
  let isWorkbook = false;
  await checkZip(source.path, (name, size) => {
    isWorkbook ||= name === 'xl/workbook.xml';
    unpacked += size;
    if (unpacked > LIMITS.workbookBytes) {
      throw source.pastLimit(
        `unpacks to more than the limit of ${bytes(LIMITS.workbookBytes)} for a workbook. Save the sheet as CSV`,
      );
    }
  });
  if (!isWorkbook)
    throw source.error('is a zip archive, but not an Excel workbook. Unpack it, or save it as .xlsx or CSV');
  return unpacked;
}
