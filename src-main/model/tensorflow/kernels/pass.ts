/** What a kernel is given to write its steps with, and what it gives back. */
import type { KernelOf, Dropout, Rows, Weight } from '../../graph.ts';
import type { Layer, Products } from '../programs/products.ts';
import type { Value } from '../programs/value.ts';

/** Some whole windows, in lanes of one length. Each of `rows` has a row for each of their tokens. */
export interface Windows {
  lanes: number;
  /** What each lane holds. After a first window, what comes out is dropped, and all but the first of `rows` are zeros. */
  holds: 'one window' | 'one window first' | 'any windows';
  facts: Value;
  rows: Value[];
  tables: Value[];
}

/** Rows for the tokens, and tables that are summed over the windows. */
export type WithinWindows = (windows: Windows) => Pick<Windows, 'rows' | 'tables'>;

export interface Pass {
  products: Products;
  lanes: number;
  /** See token-facts.ts. */
  facts: Value;
  valueOf(kernel: Rows): Value;
  /** In float32, as it is stored. */
  weight(weight: Weight): Value;
  /** A dense kernel's weights and biases, each stacked into one and in the type of its product. */
  operands(kernel: KernelOf<'dense'>): Layer;
  needsGradient(kernel: Rows): boolean;
  /** The site's number, as an input, so that all layers run the same programs. Undefined when nothing is dropped. */
  siteOf(dropout: Dropout): Value | undefined;
  /** Runs `work` on all windows at once, or on one after another. It must use no value but those that it is given. */
  withinWindows(inputs: Pick<Windows, 'rows' | 'tables'>, work: WithinWindows): Pick<Windows, 'rows' | 'tables'>;
  /** Gives a value that is computed once in the pass, in a program of its own. */
  shared(key: string, compute: () => Value[]): Value[];
}

export interface Gradients {
  toKernel(kernel: Rows, gradient: Value): void;
  /** The gradient of these weights, stacked. It is computed only if one of them is trained. */
  toWeights(weights: readonly Weight[], gradient: () => Value): void;
  /** The gradient of the rows that an embedding looked up. */
  toLookups(kernel: KernelOf<'embed'>, gradient: Value): void;
}

/**
 * A value that the backward steps take from the forward ones stays in memory until then, so they compute again
 * what is cheap.
 */
export interface Written {
  value: Value;
  backward(gradient: Value, send: Gradients): void;
}
