import { open } from 'node:fs/promises';
import type { AsyncBuffer } from 'hyparquet';

/** hyparquet's own reader holds each range twice over. */
export const fileBuffer = (path: string, size: number): AsyncBuffer => ({
  byteLength: size,
  async slice(start, end = size) {
    const range = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    const file = await open(path);
    await file.read(range, 0, range.length, start).finally(() => file.close());
    return range.buffer;
  },
});
