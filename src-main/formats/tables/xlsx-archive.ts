import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { bytes } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';

/** Unpacks every part once, keeping nothing: yauzl fails a part that is larger than it claims. Gives their size. */
export async function checkArchive(source: Source): Promise<number> {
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
  return unpacked;
}
