/**
 * oneDNN compiles a kernel for each new shape and keeps it, at about 0.7 MB each. Rounding each window's rows
 * up to a multiple of 32 leaves few shapes, so that memory stays flat.
 */
import { scope, upload, type Tensor } from '../tensor.ts';
import { cast } from './math.ts';

const GRAIN = 32;

export const paddedLength = (length: number): number => Math.ceil(length / GRAIN) * GRAIN;

/** One number for each row: the windows' values one after another, with zeros for padding. */
export function perRow(windows: readonly Int32Array[]): Int32Array {
  const rows = new Int32Array(windows.reduce((sum, { length }) => sum + paddedLength(length), 0));
  let offset = 0;
  for (const values of windows) {
    rows.set(values, offset);
    offset += paddedLength(values.length);
  }
  return rows;
}

/** Added to a window's attention scores, it hides the padding; undefined when there is none. */
export function paddingBias(length: number, type: number): Tensor | undefined {
  if (length === paddedLength(length)) return undefined;
  return scope(() => cast(upload(new Float32Array(paddedLength(length)).fill(-1e30, length)), type));
}
