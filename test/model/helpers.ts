import { join } from 'node:path';
import { expect } from 'vitest';
import { openSafetensors } from '../../src-main/model/safetensors.ts';

export function largestGap(ours, theirs) {
  expect(ours.length).toBe(theirs.length);
  return ours.reduce((largest, value, index) => Math.max(largest, Math.abs(value - theirs[index])), 0);
}

export async function readAll(tensors) {
  return new Map(await Promise.all([...tensors].map(async ([name, tensor]) => [name, await tensor.read()])));
}

/** A trainer's weights and moments by name. */
export async function savedState(trainer, folder) {
  await trainer.saveState(folder);
  return readAll((await openSafetensors(join(folder, 'trainer.safetensors'))).tensors);
}
