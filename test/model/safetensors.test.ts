import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src-main/contract/errors.ts';
import { elementCount, openSafetensors, writeSafetensors } from '../../src-main/model/files/safetensors.ts';
import { readAll, scratchFolder } from './helpers.ts';

const path = join(scratchFolder(), 'file.safetensors');

function fileOf(header, data) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer), json, new Uint8Array(data)]);
}

async function read(bytes) {
  writeFileSync(path, bytes);
  return readAll((await openSafetensors(path)).tensors);
}

const SOUND = fileOf(
  {
    a: { dtype: 'F32', shape: [2, 2], data_offsets: [0, 16] },
    b: { dtype: 'BF16', shape: [4], data_offsets: [16, 24] },
  },
  new ArrayBuffer(24),
);

test('what is written is read back, with its shapes and metadata', async () => {
  const tensor = fc
    .array(fc.nat(3), { maxLength: 3 })
    .chain((shape) =>
      fc
        .float32Array({ minLength: elementCount(shape), maxLength: elementCount(shape) })
        .map((values) => ({ shape, read: () => values })),
    );
  const property = fc.asyncProperty(fc.array(tensor, { maxLength: 4 }), async (list) => {
    const written = new Map(list.map((entry, index) => [`é.${index}`, entry]));
    await writeSafetensors(path, written, { steps: '3' });
    const { tensors, metadata } = await openSafetensors(path);
    expect(metadata).toEqual({ format: 'pt', steps: '3' });
    expect(await readAll(tensors)).toEqual(await readAll(written));
    for (const [name, { shape }] of written) expect(tensors.get(name).shape).toEqual(shape);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ['F16', [0x3c00, 0xc100, 0x7bff, 0x0001, 0x8000, 0xfc00, 0x7e00], [1, -2.5, 65504, 2 ** -24, -0, -Infinity, NaN]],
  ['BF16', [0x3f80, 0xc020, 0x3c00, 0x7f80], [1, -2.5, 2 ** -7, Infinity]],
])('%s is widened exactly', async (dtype, bits, values) => {
  const header = { x: { dtype, shape: [bits.length], data_offsets: [0, bits.length * 2] } };
  expect([...(await read(fileOf(header, Uint16Array.from(bits).buffer))).get('x')]).toEqual(values);
});

const one = (entry, bytes = 4) =>
  fileOf({ x: { dtype: 'F32', shape: [1], data_offsets: [0, 4], ...entry } }, new ArrayBuffer(bytes));

test.each([
  ['an empty file', Buffer.alloc(0), /it is empty/],
  ['a web page', Buffer.from('<!doctype html><title>Sign in</title>'), /another kind of file/],
  ['a Git LFS pointer', Buffer.from('version 1\noid sha256:00\n'), /git lfs pull/],
  ['a shape that does not fit the bytes', one({ shape: [2 ** 40, 2 ** 40] }), /do not fit/],
  ['a gap', one({ data_offsets: [4, 8] }, 8), /do not fit/],
  ['a negative offset', one({ data_offsets: [-4, 0] }), /header is wrong at "x.data_offsets.0"/],
  ['bytes left over', one({}, 5), /after its last tensor/],
  ['quantised values', one({ dtype: 'I8', shape: [4] }), /x holds I8 values/],
])('%s is refused', async (_, bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});

test('a file cut anywhere is called cut short', async () => {
  for (let length = 1; length < SOUND.length; length++) {
    await expect(read(SOUND.subarray(0, length))).rejects.toThrow(/cut short/);
  }
});

test('a damaged file is read in full or refused with a message', async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0123456789-e.,:"[]{}')));
  const edits = fc.array(fc.tuple(fc.nat(SOUND.length - 1), byte), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(edits, async (changes) => {
    const bytes = Buffer.from(SOUND);
    for (const [at, value] of changes) bytes[at] = value;
    const result = await read(bytes).catch((error) => error);
    if (result instanceof Map) expect([...result.values()].map(({ length }) => length)).toEqual([4, 4]);
    else expect(result).toBeInstanceOf(UserError);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
