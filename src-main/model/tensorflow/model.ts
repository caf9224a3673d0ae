import type { ModelConfig } from '../files/config.ts';
import type { TokenIds } from '../network.ts';
import type { Arithmetic, Pass, Rows } from './kernels/pass.ts';
import type { Weights } from './weights.ts';

/** Gives start and end logits, [tokens, 2]. */
export type Architecture = (model: Model, pass: Pass, windows: readonly TokenIds[]) => Rows;

export interface Model {
  architecture: Architecture;
  config: ModelConfig;
  weights: Weights;
  arithmetic: Arithmetic;
}
