/** Decodes rows on a thread that can be ended: a damaged page can keep hyparquet in one loop for many minutes. */
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { cachedAsyncBuffer, parquetReadObjects, type AsyncBuffer, type FileMetaData } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { fileBuffer } from './parquet-buffer.ts';

export interface ParquetFile {
  path: string;
  size: number;
  metadata: FileMetaData;
  columns?: string[];
}

export interface ParquetPart {
  group: number;
  rowStart: number;
  rowEnd: number;
}

const { path, size, metadata, columns } = workerData as ParquetFile;
/** pandas may write a whole file as one group. Its packed bytes are kept while its parts are decoded. */
let kept: { group: number; file: AsyncBuffer } | undefined;

// A failure ends the thread, and reaches its owner as an error event.
for await (const [{ group, rowStart, rowEnd }] of on(parentPort!, 'message') as AsyncIterable<[ParquetPart]>) {
  if (kept?.group !== group) kept = { group, file: cachedAsyncBuffer(fileBuffer(path, size), { minSize: 0 }) };
  const { file } = kept;
  parentPort?.postMessage(await parquetReadObjects({ file, metadata, compressors, columns, rowStart, rowEnd }));
}
