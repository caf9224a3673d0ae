import { paddedLength } from './kernels/padding.ts';
import { currentDevice, OutOfMemory } from './tensor.ts';

/** Tokens that go through the network at once. A CPU is quickest while they fit its cache; a GPU wants many. */
const STARTING_TOKENS = { cpu: 1536, gpu: 16384 };

/** Splits windows into micro-batches, and makes them smaller for good when memory runs out. */
export class MicroBatches {
  #tokens = STARTING_TOKENS[currentDevice()];

  /** `work` gets lists of indices into `tokens`, in order. It is called again after running out of memory. */
  run<Result>(tokens: readonly number[], work: (microBatches: number[][]) => Result): Result {
    const lengths = tokens.map(paddedLength);
    for (;;) {
      const microBatches = this.#split(lengths);
      try {
        return work(microBatches);
      } catch (error) {
        if (!(error instanceof OutOfMemory) || microBatches.length === lengths.length) throw error;
        const sizes = microBatches.map((indices) => indices.reduce((sum, index) => sum + lengths[index], 0));
        this.#tokens = Math.floor(sizes.reduce((a, b) => Math.max(a, b)) / 2);
      }
    }
  }

  #split(lengths: readonly number[]): number[][] {
    const microBatches: number[][] = [];
    let room = 0;
    for (const [index, length] of lengths.entries()) {
      if (length > room) {
        microBatches.push([]);
        room = this.#tokens;
      }
      microBatches[microBatches.length - 1].push(index);
      room -= length;
    }
    return microBatches;
  }
}
