import { run, scope, Type, upload } from '../tensor.ts';
import type { Variable } from '../weights.ts';
import { addAll, integer } from './math.ts';
import { untracked, type Pass, type Rows } from './pass.ts';

/** For each token, the sum of its row in each table. */
export function embed(pass: Pass, lookups: { table: Variable; indices: Int32Array }[]): Rows {
  const value = scope(() =>
    addAll(lookups.map(({ table, indices }) => run('GatherV2', [table.as(Type.float32), upload(indices), integer(0)]))),
  );
  const trained = lookups.filter(({ table }) => pass.trains(table));
  if (trained.length === 0) return untracked(value);
  return pass.record(value, (gradient) => {
    for (const { table, indices } of trained) pass.training?.gradients.addRows(table, indices, gradient);
  });
}
