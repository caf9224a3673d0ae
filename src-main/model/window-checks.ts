import { UserError } from '../contract/errors.ts';
import type { ModelConfig } from './files/config.ts';
import type { Target, WindowTokens } from './network.ts';

/** A GPU answers an index outside a table with another row, so nothing of the kind may reach it. */
export function checkWindow({ maxPositions, graph }: ModelConfig, window: WindowTokens, ...targets: Target[]): void {
  const { ids, types } = window;
  if (ids.length === 0 || ids.length > maxPositions) {
    throw new UserError('usage', `A window has ${ids.length} tokens, but this model takes 1 to ${maxPositions}.`);
  }
  for (const { table, by } of graph.kernels.flatMap((kernel) => (kernel.kind === 'embed' ? kernel.lookups : []))) {
    if (by === 'position') continue;
    const [rows] = table.shape;
    const unknown = (by === 'id' ? ids : types).find((index) => index < 0 || index >= rows);
    if (unknown === undefined) continue;
    const given = `${by === 'id' ? 'token' : 'type id'} ${unknown}`;
    throw new UserError(
      'bad-input',
      `The tokeniser does not fit the model: it gave ${given}, and the model has ${rows}.`,
    );
  }
  const fits = (target: Target): boolean =>
    typeof target === 'number' ? ids[target] !== undefined : target.length === ids.length;
  if (!targets.every(fits)) throw new RangeError('An answer lies outside its window');
}
