/** Any architecture's graph as an ONNX program. A kernel's rows become [batch, length, width]. */
import type { Checkpoint } from '../files/checkpoint.ts';
import type { KernelOf, Activation, Lookup, Rows } from '../graph.ts';
import { attend } from './attention.ts';
import { Program } from './program.ts';
import { INPUTS, OUTPUTS, positions, tokenMask } from './tokens.ts';
import { Weights, type OnnxPrecision } from './weights.ts';

/** x/2 × (1 + curve), in the order in which ONNX Runtime recognises a GELU and fuses it. */
const gelu = (p: Program, x: string, curve: string): string =>
  p.op('Mul', [p.op('Mul', [x, p.op('Add', [curve, p.float(1)])]), p.float(0.5)]);

const ACTIVATIONS: Record<Activation, (p: Program, x: string) => string> = {
  relu: (p, x) => p.op('Relu', [x]),
  tanh: (p, x) => p.op('Tanh', [x]),
  gelu: (p, x) => gelu(p, x, p.op('Erf', [p.op('Div', [x, p.float(Math.SQRT2)])])),
  geluTanh(p, x) {
    const cubic = p.op('Add', [x, p.op('Mul', [p.op('Pow', [x, p.float(3)]), p.float(0.044715)])]);
    return gelu(p, x, p.op('Tanh', [p.op('Mul', [cubic, p.float(Math.sqrt(2 / Math.PI))])]));
  },
};

class Translation {
  readonly program = new Program();
  readonly #weights: Weights;
  readonly #precision: OnnxPrecision;
  readonly #maxPositions: number;
  /** In parts that lie side by side: a dense kernel has one for each weight, and attention takes them apart anyway. */
  readonly #results = new Map<Rows, string[]>();

  constructor({ config, tensors }: Checkpoint, precision: OnnxPrecision) {
    const p = this.program;
    this.#weights = new Weights(p, tensors);
    this.#precision = precision;
    this.#maxPositions = config.maxPositions;
    p.input(INPUTS.ids);
    p.input(INPUTS.mask);
    const { kernels } = config.graph;
    for (const kernel of kernels) this.#results.set(kernel, [this.#translate(kernel)].flat());
    const [start, end] = this.#parts(kernels.at(-1)!, 2).map((logits) => p.op('Squeeze', [logits, p.int([-1])]));
    p.output(OUTPUTS.start, start);
    p.output(OUTPUTS.end, end);
  }

  #whole(rows: Rows): string {
    const parts = this.#results.get(rows)!;
    return parts.length === 1 ? parts[0] : this.program.op('Concat', parts, { axis: -1 });
  }

  #parts(rows: Rows, count: number): string[] {
    const parts = this.#results.get(rows)!;
    return parts.length === count ? parts : this.program.split(this.#whole(rows), count, rows.width / count);
  }

  #translate(kernel: Rows): string | string[] {
    const p = this.program;
    switch (kernel.kind) {
      case 'embed':
        return kernel.lookups.map((lookup) => this.#lookUp(lookup)).reduce((sum, rows) => p.op('Add', [sum, rows]));
      case 'table':
        return p.unsqueeze(this.#weights.plain(kernel.table), 0);
      case 'dense':
        return this.#dense(kernel);
      case 'activate': {
        const [input, gate] = kernel.gated ? this.#parts(kernel.input, 2) : [this.#whole(kernel.input)];
        const activated = ACTIVATIONS[kernel.activation](p, input);
        return kernel.gated ? p.op('Mul', [activated, gate]) : activated;
      }
      case 'add':
        return p.op('Add', [this.#whole(kernel.input), this.#whole(kernel.other)]);
      case 'normalise': {
        const { input, gain, bias, epsilon } = kernel;
        const weights = (bias ? [gain, bias] : [gain]).map((weight) => this.#weights.plain(weight));
        return p.op('LayerNormalization', [this.#whole(input), ...weights], { axis: -1, epsilon: { float: epsilon } });
      }
      case 'dropout':
        return this.#whole(kernel.input);
      case 'attend':
        return this.#attend(kernel);
      case 'neighbours':
        return this.#neighbours(kernel);
    }
  }

  #lookUp({ table, by, offset }: Lookup): string {
    const p = this.program;
    const indices = {
      id: () => p.input(INPUTS.ids),
      // With one type, as RoBERTa has, the caller has nothing to say.
      type: () => (table.shape[0] > 1 ? p.input(INPUTS.types) : p.int(0)),
      position: () => positions(p),
    }[by]();
    const rows = offset === 0 ? indices : p.op('Add', [indices, p.int(offset)]);
    // The other tables are small.
    return this.#weights.lookUp(table, rows, by === 'id' ? this.#precision : 'float32');
  }

  #dense({ input, weights, biases, exact }: KernelOf<'dense'>): string[] {
    return weights.map((weight, index) => {
      const product = this.#weights.multiply(this.#whole(input), weight, exact ? 'float32' : this.#precision);
      return biases.length > 0 ? this.program.op('Add', [product, this.#weights.plain(biases[index])]) : product;
    });
  }

  #attend(kernel: KernelOf<'attend'>): string {
    const [queries, keys, values] = this.#parts(kernel.input, 3);
    const tables = kernel.relative;
    const farthest = this.#maxPositions - 1;
    const relative = tables && {
      queries: this.#whole(tables.queries),
      keys: this.#whole(tables.keys),
      rows: Array.from({ length: 2 * farthest + 1 }, (_, index) => tables.rowAt(index - farthest)),
    };
    return attend(this.program, kernel, { queries, keys, values, relative });
  }

  #neighbours({ input, size, width }: KernelOf<'neighbours'>): string {
    const p = this.program;
    const side = (size - 1) / 2;
    const tokens = p.op('Mul', [this.#whole(input), p.unsqueeze(tokenMask(p), -1)]);
    const padded = p.op('Pad', [tokens, p.int([0, side, 0, 0, side, 0])]);
    const places = Array.from({ length: size }, (_, place) => place);
    const around = p.op('Gather', [padded, p.op('Add', [p.unsqueeze(positions(p), 1), p.int(places)])], { axis: 1 });
    return p.op('Reshape', [p.transpose(around, 0, 1, 3, 2), p.int([0, 0, width])]);
  }
}

/** The checkpoint must have a head. */
export const translate = (checkpoint: Checkpoint, precision: OnnxPrecision): Program =>
  new Translation(checkpoint, precision).program;
