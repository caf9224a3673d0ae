/** A micro-batch as kernels see it: its windows' tokens one after another, without padding. */
import { packWindows } from '../micro-batches.ts';
import { probabilityAt, type TrainingWindow, type WindowTokens } from '../network.ts';

export interface Batch {
  windows: readonly (WindowTokens & Partial<TrainingWindow>)[];
  /** Where each of them stands in the call's list. */
  indices: readonly number[];
  tokens: number;
  longest: number;
  /** For dropout: the step's, and one for each of these windows. */
  seeds?: { step: number; windows: readonly number[] };
  /** Multiplies the loss, so that small gradients survive float16. */
  lossScale: number;
}

export function batchesOf(all: Batch['windows'], tokensAtOnce: number, seeds?: Batch['seeds'], lossScale = 1): Batch[] {
  const lengths = all.map(({ ids }) => ids.length);
  return packWindows(lengths, tokensAtOnce).map((indices) => ({
    windows: indices.map((index) => all[index]),
    indices,
    tokens: indices.reduce((sum, index) => sum + lengths[index], 0),
    longest: indices.reduce((most, index) => Math.max(most, lengths[index]), 0),
    seeds: seeds && { step: seeds.step, windows: indices.map((index) => seeds.windows[index]) },
    lossScale,
  }));
}

/** For what works on weights alone. */
export const NO_BATCH: Batch = { windows: [], indices: [], tokens: 0, longest: 0, lossScale: 1 };

/** For each token: its id, its type id, its position, and its window's seed. */
export function tokenRecords({ windows, tokens, seeds }: Batch): Uint32Array {
  const packed = new Uint32Array(4 * tokens);
  let at = 0;
  for (const [window, { ids, types }] of windows.entries()) {
    const seed = seeds?.windows[window] ?? 0;
    for (let position = 0; position < ids.length; position++) {
      packed[at++] = ids[position];
      packed[at++] = types[position];
      packed[at++] = position;
      packed[at++] = seed;
    }
  }
  return packed;
}

/** For each window: its first token and its length. */
export function windowRecords({ windows }: Batch): Uint32Array {
  const packed = new Uint32Array(2 * windows.length);
  let first = 0;
  for (const [window, { ids }] of windows.entries()) {
    packed.set([first, ids.length], 2 * window);
    first += ids.length;
  }
  return packed;
}

/** The same two in WGSL. */
export const BATCH_STRUCTS = `
struct Token { id: u32, typeId: u32, position: u32, seed: u32 }
struct Window { first: u32, length: u32 }`;

/** For each token: the probabilities that the answer starts, and that it ends, there. */
export function targetRecords({ windows, tokens }: Batch): Float32Array {
  const packed = new Float32Array(2 * tokens);
  let at = 0;
  for (const { ids, start = 0, end = 0 } of windows) {
    for (let position = 0; position < ids.length; position++) {
      packed[at++] = probabilityAt(start, position);
      packed[at++] = probabilityAt(end, position);
    }
  }
  return packed;
}
