import { UserError } from '../contract/errors.ts';
import type { ModelConfig } from './files/config.ts';
import type { TokenIds } from './network.ts';

/** A GPU answers an index outside a table with zeros, so nothing of the kind may reach it. */
export function checkWindow(config: ModelConfig, ids: TokenIds, ...targets: number[]): void {
  const { max_position_embeddings: positions, vocab_size: vocabulary } = config;
  if (ids.length === 0 || ids.length > positions) {
    throw new UserError('usage', `A window has ${ids.length} tokens, but this model takes 1 to ${positions}.`);
  }
  const unknown = ids.find((id) => id < 0 || id >= vocabulary);
  if (unknown !== undefined) {
    const message = `The tokeniser does not fit the model: it gave token ${unknown}, and the model has ${vocabulary}.`;
    throw new UserError('bad-input', message);
  }
  if (targets.some((target) => ids[target] === undefined)) throw new RangeError('An answer lies outside its window');
}
