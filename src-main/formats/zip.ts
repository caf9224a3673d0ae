import { promisify } from 'node:util';
import yauzl from 'yauzl';

/**
 * Unpacks every part of an archive once, keeping nothing: yauzl fails a part that is larger than it claims.
 * `admit` hears of each part first, and refuses the archive by throwing.
 */
export async function checkZip(path: string, admit: (name: string, unpackedBytes: number) => void): Promise<void> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(path, { lazyEntries: true });
  await new Promise((resolve, reject) => {
    zip.on('error', reject).on('end', resolve);
    zip.on('entry', (entry: yauzl.Entry) => {
      try {
        admit(entry.fileName, entry.uncompressedSize);
      } catch (error) {
        return reject(error);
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
}
