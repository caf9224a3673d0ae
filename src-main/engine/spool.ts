/** Files of length-prefixed records, through which data of any size passes between the core and a worker. */
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';

const PREFIX_BYTES = 4;
const BUFFERED_BYTES = 1 << 20;

class SpoolWriter {
  readonly #file: number;
  readonly #hash = createHash('sha256');
  #waiting: Uint8Array[] = [];
  #written = 0;
  #size = 0;

  constructor(path: string) {
    this.#file = openSync(path, 'w');
  }

  /** Gives the record's position, for `SpoolReader.bytesAt`. */
  addBytes(record: Uint8Array): number {
    const position = this.#size;
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeUInt32LE(record.length);
    this.#waiting.push(prefix, record);
    this.#size += PREFIX_BYTES + record.length;
    if (this.#size - this.#written >= BUFFERED_BYTES) this.#flush();
    return position;
  }

  add(value: unknown): void {
    this.addBytes(Buffer.from(JSON.stringify(value)));
  }

  /** Writes what is left, and gives a hash of the whole. */
  finish(): string {
    this.#flush();
    return this.#hash.digest('hex');
  }

  close(): void {
    closeSync(this.#file);
  }

  #flush(): void {
    const bytes = Buffer.concat(this.#waiting);
    writeFileSync(this.#file, bytes);
    this.#hash.update(bytes);
    this.#waiting = [];
    this.#written = this.#size;
  }
}

/** Gives a hash of what `fill` wrote. */
export async function writeSpool(path: string, fill: (writer: SpoolWriter) => Promise<void>): Promise<string> {
  const writer = new SpoolWriter(path);
  try {
    await fill(writer);
    return writer.finish();
  } finally {
    writer.close();
  }
}

export class SpoolReader {
  readonly #file: number;

  constructor(path: string) {
    this.#file = openSync(path, 'r');
  }

  /** Undefined at the end of the file. */
  bytesAt(position: number): ArrayBuffer | undefined {
    const prefix = Buffer.alloc(PREFIX_BYTES);
    if (readSync(this.#file, prefix, 0, PREFIX_BYTES, position) === 0) return undefined;
    const record = new Uint8Array(prefix.readUInt32LE());
    if (readSync(this.#file, record, 0, record.length, position + PREFIX_BYTES) < record.length) {
      throw new Error('A scratch file was cut short.');
    }
    return record.buffer;
  }

  close(): void {
    closeSync(this.#file);
  }
}

export function* readSpool<Value>(path: string): Generator<Value, void> {
  const reader = new SpoolReader(path);
  try {
    for (let position = 0, record; (record = reader.bytesAt(position)); position += PREFIX_BYTES + record.byteLength) {
      yield JSON.parse(Buffer.from(record).toString()) as Value;
    }
  } finally {
    reader.close();
  }
}
