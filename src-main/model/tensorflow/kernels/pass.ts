/** One micro-batch's way through the network and, in training, back. */
import { keep, release, run, scope, Type, type Tensor } from '../tensor.ts';
import type { Affine, Variable } from '../weights.ts';
import type { Gradients } from './gradients.ts';
import { add, cast } from './math.ts';
import { paddedLength, paddingBias } from './padding.ts';

export interface Arithmetic {
  /** The type of the operands of matrix products. Everything else is float32. */
  productType: number;
  /** Whether to use oneDNN's fused kernels, which exist on the CPU only. */
  fused: boolean;
}

/** A matrix with one row per token. The windows lie one after another, each with less than 32 rows of padding. */
export interface Rows {
  value: Tensor;
  /** Whether a trained weight lies below, so that a gradient is wanted. */
  tracked: boolean;
}

export interface Training {
  gradients: Gradients;
  /** One seed per window; undefined turns dropout off. */
  dropoutSeeds: readonly string[] | undefined;
}

export class Pass {
  readonly arithmetic: Arithmetic;
  readonly windows: readonly { tokens: number; rows: number; paddingBias: Tensor | undefined }[];
  readonly training: Training | undefined;
  readonly #steps: { output: Rows; backward: (gradient: Tensor) => void }[] = [];
  readonly #rowGradients = new Map<Rows, Tensor>();

  constructor(arithmetic: Arithmetic, lengths: readonly number[], training?: Training) {
    this.arithmetic = arithmetic;
    this.windows = lengths.map((tokens) => ({
      tokens,
      rows: paddedLength(tokens),
      paddingBias: paddingBias(tokens, arithmetic.productType),
    }));
    this.training = training;
  }

  trains(weight: Variable): boolean {
    return this.training?.gradients.wants(weight) ?? false;
  }

  /** Whether a kernel with this input and these weights needs a backward step. */
  tracks(input: Rows, { weight }: Affine): boolean {
    return input.tracked || this.trains(weight);
  }

  /** Makes a kernel's output, and notes how its gradient goes on to the kernel's inputs and weights. */
  record(value: Tensor, backward: (gradient: Tensor) => void): Rows {
    const output = { value, tracked: true };
    this.#steps.push({ output, backward });
    return output;
  }

  /** Frees a part's activations as soon as it ends, unless the backward pass needs them. */
  part(work: () => Rows): Rows {
    const stepsBefore = this.#steps.length;
    return scope((keepAll) => {
      const output = work();
      if (this.#steps.length > stepsBefore) keepAll();
      return output;
    });
  }

  sendBack(input: Rows, gradient: Tensor): void {
    if (!input.tracked) return;
    const earlier = this.#rowGradients.get(input);
    const term = cast(gradient, input.value.type);
    // Identity gives a handle of our own to the same memory.
    this.#rowGradients.set(input, keep(earlier ? add(earlier, term) : run('Identity', [term])));
    release(earlier);
  }

  sendToWeight(weight: Variable, gradient: () => Tensor): void {
    if (this.trains(weight)) scope(() => this.training?.gradients.add(weight, cast(gradient(), Type.float32)));
  }

  backward(output: Rows, outputGradient: Tensor): void {
    try {
      this.sendBack(output, outputGradient);
      for (const step of this.#steps.toReversed()) {
        const gradient = this.#rowGradients.get(step.output);
        if (!gradient) throw new Error('A kernel was recorded whose output nothing uses');
        scope(() => step.backward(gradient));
        this.#rowGradients.delete(step.output);
        release(gradient);
      }
    } finally {
      release(...this.#rowGradients.values());
    }
  }
}

export const untracked = (value: Tensor): Rows => ({ value, tracked: false });
