/** Reads word vectors from a GloVe or word2vec text file: on each line a word, then its numbers. */
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { toFailure, UserError } from '../contract/errors.ts';
import { count, plural } from '../present/wording.ts';

/** Rows in a block, which is one matrix product. No single allocation may come near 2 GiB under Electron. */
const BLOCK_ROWS = 16_384;
const MAX_DIMENSIONS = 4096;
/** 2 GB as float32. */
const MAX_VALUES = 500e6;
const LINES_PER_REPORT = 20_000;
/** One of the four in glove.6B.zip. */
const PREFERRED_ENTRY = /\.200d\.txt$/;

export interface Vectors {
  words: string[];
  dimensions: number;
  /** A row of length 1 for each word, in blocks of `BLOCK_ROWS`. */
  blocks: Float32Array[];
}

/** Checks every line, and keeps the words that `wanted` accepts. Of a word that comes twice, the first counts. */
export async function readVectors(
  file: string,
  wanted: (word: string) => boolean,
  onLines: (lines: number) => unknown = () => {},
): Promise<Vectors> {
  const refuse = (cause: string): UserError =>
    new UserError('bad-input', `${basename(file)} is not a usable GloVe or word2vec text file: ${cause}.`);
  const words = new Set<string>();
  const blocks: Float32Array[] = [];
  let number = 0;
  let rows = 0;
  let dimensions = 0;
  let promised: number | undefined;
  let input: Readable | undefined;

  try {
    input = await open(file);
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      if (++number % LINES_PER_REPORT === 0) await onLines(number);
      const fields = line.replace(/^\uFEFF/, '').match(/[^ \t]+/g);
      if (!fields) continue;
      if (dimensions === 0) {
        // word2vec starts with the numbers of words and dimensions.
        const isHeader = /^\d+ [1-9]\d*$/.test(fields.join(' '));
        if (isHeader) promised = Number(fields[0]);
        dimensions = isHeader ? Number(fields[1]) : fields.length - 1;
        if (dimensions === 0) throw refuse(`line ${number} is not a word and its numbers, with spaces between them`);
        if (dimensions > MAX_DIMENSIONS) throw refuse(`it has more than ${count(MAX_DIMENSIONS)} dimensions`);
        if (isHeader) continue;
      }
      const row = parseRow(fields, dimensions);
      if (typeof row === 'string') throw refuse(`line ${number} ${row}`);
      rows++;
      if (row.length === 0 || words.has(row.word) || !wanted(row.word)) continue;
      if ((words.size + 1) * dimensions > MAX_VALUES) throw refuse(`it holds more than ${count(MAX_VALUES)} numbers`);
      const start = (words.size % BLOCK_ROWS) * dimensions;
      if (start === 0) blocks.push(new Float32Array(BLOCK_ROWS * dimensions));
      const block = blocks.at(-1)!;
      for (let i = 0; i < dimensions; i++) block[start + i] = row.values[i] / row.length;
      words.add(row.word);
    }
  } catch (error) {
    // What is left is the complaint of a damaged archive.
    throw toFailure(error).kind === 'internal' ? refuse((error as Error).message) : error;
  } finally {
    input?.destroy();
  }

  if (rows === 0) throw refuse('it holds no vector');
  if (promised !== undefined && promised !== rows) {
    throw refuse(`its first line promises ${plural(promised, 'word')}, but it has ${count(rows)}`);
  }
  if (words.size < 2) throw refuse('it has fewer than two lower-case words that are not stop words');
  const last = blocks.length - 1;
  blocks[last] = blocks[last].subarray(0, (words.size - last * BLOCK_ROWS) * dimensions);
  return { words: [...words], dimensions, blocks };
}

/** Gives the row, or what is wrong with it. */
function parseRow(fields: string[], dimensions: number): { word: string; values: number[]; length: number } | string {
  // A few words of the largest GloVe files hold spaces.
  const first = fields.length - dimensions;
  const values = fields.slice(Math.max(1, first)).map(Number);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) {
    const field = fields[Math.max(1, first) + bad];
    if (/[\p{Cc}\uFFFD]/u.test(fields.join(''))) return 'is not UTF-8 text (a binary file must be saved as text first)';
    return `has "${field.slice(0, 20)}" where a number should be`;
  }
  if (first < 1 || (first > 1 && Number.isFinite(Number(fields[first - 1])))) {
    return `has ${plural(fields.length - 1, 'number')}, not ${dimensions}`;
  }
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  if (length === Infinity) return 'has a number that is too large';
  return { word: fields.slice(0, first).join(' '), values, length };
}

async function open(file: string): Promise<Readable> {
  if (/\.gz$/i.test(file)) return pipeline(createReadStream(file), createGunzip(), () => {});
  if (!/\.zip$/i.test(file)) return createReadStream(file);
  const { openPromise } = await import('yauzl');
  const zip = await openPromise(file, { autoClose: false });
  try {
    const entries = (await Array.fromAsync(zip.eachEntry())).filter(({ fileName }) => /\.(txt|vec)$/.test(fileName));
    const entry = entries.length === 1 ? entries[0] : entries.find(({ fileName }) => PREFERRED_ENTRY.test(fileName));
    if (!entry) throw new Error('unpack it, and choose one of its files');
    return await zip.openReadStreamPromise(entry);
  } finally {
    // It stays open until the stream has ended.
    zip.close();
  }
}
