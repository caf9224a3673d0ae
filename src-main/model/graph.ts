/**
 * A network as data: the kernels that it runs, in order. An architecture writes it once, and a back end
 * derives from it the forward pass, the backward pass and what to fuse.
 */

export interface Weight {
  /** As transformers names it. */
  name: string;
  shape: readonly number[];
  /** 0 for the embeddings, then 1 for the lowest layer and so on; the head is one above the top layer. */
  level: number;
}

export type Activation = 'gelu' | 'geluTanh' | 'relu' | 'tanh';

/** A token takes the table's row of its id, of its type id, or of its position in the window, plus `offset`. */
export interface Lookup {
  table: Weight;
  by: 'id' | 'type' | 'position';
  offset: number;
}

/** The site tells this mask from the others of a pass: see dropout.ts. */
export interface Dropout {
  rate: number;
  site: number;
}

/** DeBERTa's: the score of query i for key j gains qᵢ·keys[r] + kⱼ·queries[r], where r is `rowAt(i − j)`. */
export interface RelativePositions {
  queries: Rows;
  keys: Rows;
  rowAt(distance: number): number;
}

export interface Attention {
  heads: number;
  /** Multiplies the whole score. */
  scale: number;
  /** Turns columns c and c + size/2 of each head's queries and keys by position × base^(−2c/size). */
  rotaryBase?: number;
  /** A token sees only those at most this many positions away. */
  reach?: number;
  relative?: RelativePositions;
}

export type Kernel =
  /** The sum of the rows looked up. */
  | { kind: 'embed'; lookups: readonly Lookup[] }
  /** A weight's own rows. */
  | { kind: 'table'; table: Weight }
  /**
   * input·Wᵀ + b, for the weights stacked one under another. A weight is [outputs, ...inputs]. There is a bias for
   * each weight, or none. An exact product is float32 at any precision.
   */
  | { kind: 'dense'; input: Rows; weights: readonly Weight[]; biases: readonly Weight[]; exact: boolean }
  /** When gated, the first half of the columns is activated and multiplied by the second half. */
  | { kind: 'activate'; input: Rows; activation: Activation; gated: boolean }
  | { kind: 'add'; input: Rows; other: Rows }
  /** Layer normalisation of each row. */
  | { kind: 'normalise'; input: Rows; gain: Weight; bias?: Weight; epsilon: number }
  | { kind: 'dropout'; input: Rows; dropout: Dropout }
  /** Within each window, softmax(q·kᵀ × scale)·v for each head. The input is queries, keys and values side by side. */
  | ({ kind: 'attend'; input: Rows; dropout: Dropout } & Attention)
  /**
   * Column c × size + s holds column c of the token s − (size − 1)/2 places on, or 0 past the window's ends.
   * A dense layer on it is a convolution.
   */
  | { kind: 'neighbours'; input: Rows; size: number };

/** A kernel, standing for its result: a matrix with a row for each token of each window. */
export type Rows = Kernel & {
  width: number;
  /** Set when the rows come from a table instead of from tokens. */
  tableRows?: number;
  level: number;
};

export interface Graph {
  /** Each after its inputs. The last gives the result: for a reader, the start and end logits, [tokens, 2]. */
  kernels: readonly Rows[];
  /** By name, bottom to top. */
  weights: ReadonlyMap<string, Weight>;
  layers: number;
}

export function inputsOf(kernel: Kernel): Rows[] {
  if (kernel.kind === 'embed' || kernel.kind === 'table') return [];
  if (kernel.kind === 'add') return [kernel.input, kernel.other];
  if (kernel.kind === 'attend' && kernel.relative) return [kernel.input, kernel.relative.queries, kernel.relative.keys];
  return [kernel.input];
}

export function weightsOf(kernel: Kernel): Weight[] {
  if (kernel.kind === 'embed') return kernel.lookups.map(({ table }) => table);
  if (kernel.kind === 'table') return [kernel.table];
  if (kernel.kind === 'dense') return [...kernel.weights, ...kernel.biases];
  if (kernel.kind === 'normalise') return kernel.bias ? [kernel.gain, kernel.bias] : [kernel.gain];
  return [];
}

/** The kernels that the backward pass must reach: those with a trained weight in them or below them. */
export function needingGradients({ kernels }: Graph, trained: ReadonlySet<Weight>): Set<Rows> {
  const needing = new Set<Rows>();
  for (const kernel of kernels) {
    const learns = weightsOf(kernel).some((weight) => trained.has(weight));
    if (learns || inputsOf(kernel).some((input) => needing.has(input))) needing.add(kernel);
  }
  return needing;
}

export type KernelOf<Kind extends Rows['kind']> = Extract<Rows, { kind: Kind }>;
