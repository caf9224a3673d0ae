import type { Windows } from '../contract/model-settings.ts';
import { seededRandom, shuffle } from '../domain/random.ts';
import type { Passage } from '../domain/types.ts';
import type { TrainingWindow, WindowTokens } from '../model/network.ts';
import { SpoolReader, writeSpool } from './spool.ts';
import { answersIn, answersOf, withTargets, type TokenAnswer } from './targets.ts';
import type { Tokenizer } from './tokenizer.ts';
import { slideWindows } from './windows.ts';

const REPORT_EVERY = 500;

export interface Encoded {
  path: string;
  /** Where each window lies in the file. */
  positions: number[];
  /** Questions left out because their answer holds no token. */
  unusable: number;
}

/** The window's length, its ids and its types; then three floats for each answer. */
function toRecord({ ids, types }: WindowTokens, held: TokenAnswer[]): Uint8Array {
  const answers = Float32Array.from(held.flatMap(({ first, last, probability }) => [first, last, probability]));
  const parts = [Int32Array.of(ids.length), ids, types, answers];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

function fromRecord(record: ArrayBuffer): TrainingWindow {
  const integers = new Int32Array(record);
  const [length] = integers;
  const floats = new Float32Array(record).subarray(1 + 2 * length);
  const held: TokenAnswer[] = [];
  for (let at = 0; at < floats.length; at += 3) {
    held.push({ first: floats[at], last: floats[at + 1], probability: floats[at + 2] });
  }
  const [ids, types] = [1, 1 + length].map((from) => integers.subarray(from, from + length));
  return withTargets({ ids, types }, held);
}

/** Turns questions into windows with targets, on disk: memory holds one number for each. */
export async function encodeTrainingSet(
  passages: Iterable<Passage>,
  tokenizer: Tokenizer,
  settings: Windows,
  path: string,
  onProgress: (questions: number) => Promise<void>,
): Promise<Encoded> {
  const encoded: Encoded = { path, positions: [], unusable: 0 };
  let done = 0;
  await writeSpool(path, async (writer) => {
    for await (const { passage, tokens, questionIds } of tokenizer.read(passages)) {
      for (const [index, question] of passage.questions.entries()) {
        if (done++ % REPORT_EVERY === 0) await onProgress(done);
        const answers = answersOf(question, tokens);
        if (!answers) {
          encoded.unusable++;
          continue;
        }
        for (const window of slideWindows(tokenizer, questionIds[index], tokens.ids, settings)) {
          encoded.positions.push(writer.addBytes(toRecord(window, answersIn(window, answers))));
        }
      }
    }
  });
  return encoded;
}

/** The batches of a training. Each is a function of the seed and its step alone, so a training can go on anywhere. */
export class Batches {
  readonly #reader: SpoolReader;
  readonly #positions: number[];
  readonly #batchSize: number;
  readonly #seed: number;
  #shuffled = { epoch: -1, positions: [] as number[] };

  constructor({ path, positions }: Encoded, batchSize: number, seed: number) {
    this.#reader = new SpoolReader(path);
    this.#positions = positions;
    this.#batchSize = batchSize;
    this.#seed = seed;
  }

  /** The batch that follows `done` steps. An epoch's last one may be smaller. */
  after(done: number): TrainingWindow[] {
    const stepsPerEpoch = Math.ceil(this.#positions.length / this.#batchSize);
    const epoch = Math.floor(done / stepsPerEpoch);
    if (this.#shuffled.epoch !== epoch) {
      this.#shuffled = { epoch, positions: shuffle([...this.#positions], seededRandom('order', this.#seed, epoch)) };
    }
    const from = (done % stepsPerEpoch) * this.#batchSize;
    const positions = this.#shuffled.positions.slice(from, from + this.#batchSize);
    return positions.map((position) => fromRecord(this.#reader.bytesAt(position)!));
  }

  close(): void {
    this.#reader.close();
  }
}
