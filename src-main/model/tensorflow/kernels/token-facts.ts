/**
 * All that the kernels know of a micro-batch: a row of facts for each token, uploaded at once.
 * They are float32, since TensorFlow keeps integers on the host; a seed is split in halves to fit.
 */
import type { Step } from '../../backend.ts';
import { probabilityAt, type WindowTokens } from '../../network.ts';
import type { MicroBatch } from '../layout.ts';
import { add, convert, multiply, reshape, slice } from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';

const COLUMNS = {
  id: 0,
  type: 1,
  position: 2,
  /** Counted from 1. Padding has 0. */
  window: 3,
  windowSeed: 4,
  stepSeed: 6,
  /** Two columns: the probabilities that the answer starts, and that it ends, with this token. */
  targets: 8,
  /** The window's weight in the mean loss; 0 for padding. */
  share: 10,
};
/** Rows of 64 bytes can be sliced without a copy. */
export const FACTS_WIDTH = 16;

export function tokenFacts(microBatch: MicroBatch, windows: readonly WindowTokens[], step?: Step): Float32Array {
  const facts = new Float32Array(microBatch.lanes * microBatch.laneLength * FACTS_WIDTH);
  const halves = (seed = 0): number[] => [seed >>> 16, seed & 0xffff];
  for (const { index, firstRow, length } of microBatch.windows) {
    const { ids, types } = windows[index];
    const shared = new Float32Array(FACTS_WIDTH);
    shared[COLUMNS.window] = index + 1;
    shared[COLUMNS.share] = 1 / windows.length;
    shared.set(halves(step?.seeds?.windows[index]), COLUMNS.windowSeed);
    shared.set(halves(step?.seeds?.step), COLUMNS.stepSeed);
    for (let position = 0; position < length; position++) {
      const row = (firstRow + position) * FACTS_WIDTH;
      facts.set(shared, row);
      facts[row + COLUMNS.id] = ids[position];
      facts[row + COLUMNS.type] = types[position];
      facts[row + COLUMNS.position] = position;
      if (!step) continue;
      facts[row + COLUMNS.targets] = probabilityAt(step.windows[index].start, position);
      facts[row + COLUMNS.targets + 1] = probabilityAt(step.windows[index].end, position);
    }
  }
  return facts;
}

/** The row of a table that each token looks up. */
export function lookedUp(facts: Float32Array, by: 'id' | 'type' | 'position', offset: number): Int32Array {
  return new Int32Array(facts.length / FACTS_WIDTH).map((_, row) => facts[row * FACTS_WIDTH + COLUMNS[by]] + offset);
}

/** [rows, width] */
export const fact = (facts: Value, name: keyof typeof COLUMNS, width = 1): Value =>
  slice(facts, 1, COLUMNS[name], COLUMNS[name] + width);

/** [rows, 1] */
export function seedIn(facts: Value, name: 'windowSeed' | 'stepSeed'): Value {
  const halves = convert(fact(facts, name, 2), 'ui32');
  return add(multiply(slice(halves, 1, 0, 1), 2 ** 16), slice(halves, 1, 1, 2));
}

/** A fact of the token that looks and of the token that it looks at, ready to broadcast to [lanes, 1, from, to]. */
export function pairedFact(facts: Value, name: 'window' | 'position', lanes: number): [from: Value, to: Value] {
  const column = fact(facts, name);
  return [reshape(column, [lanes, 1, -1, 1]), reshape(column, [lanes, 1, 1, -1])];
}
