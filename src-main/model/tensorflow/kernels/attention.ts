/** Each window attends to itself at its own length, whatever the others' are. */
import { run, scope, Type, type Tensor } from '../tensor.ts';
import { applyMask, dropoutMask, type DropoutSite } from './dropout.ts';
import { cast, joinRows, multiply, product, reshape, splitRows, subtract, sumOfEachRow, transpose } from './math.ts';
import { untracked, type Pass, type Rows } from './pass.ts';

/** [tokens, heads, size] ↔ [heads, tokens, size] */
const swapHeads = (x: Tensor): Tensor => transpose(x, [1, 0, 2]);

function softmax(pass: Pass, scores: Tensor): Tensor {
  if (pass.arithmetic.fused) return run('_MklSoftmax', [scores], { _kernel: 'MklNameChangeOp' });
  return cast(run('Softmax', [cast(scores, Type.float32)]), scores.type);
}

/** softmax(q·kᵀ / √size)·v for each head. */
export function attention(pass: Pass, [query, key, value]: Rows[], heads: number, site: DropoutSite): Rows {
  const [tokens, width] = query.value.shape;
  const scale = 1 / Math.sqrt(width / heads);
  const { tracked } = query;
  const lengths = pass.windows.map(({ rows }) => rows);
  const byWindow = (x: Tensor): Tensor[] => splitRows(reshape(x, [tokens, heads, -1]), lengths);
  const asRows = (windows: Tensor[]): Tensor => reshape(joinRows(windows), [tokens, width]);

  const { output, saved } = scope(() => {
    const inputs = [multiply(query.value, scale), key.value, value.value].map(byWindow);
    const windows = pass.windows.map(({ rows: length, paddingBias }, window) =>
      scope(() => {
        const [q, k, v] = inputs.map((input) => swapHeads(input[window])); // [heads, length, size]
        const scores = product(q, k, 'NT'); // [heads, length, length]
        const shares = softmax(pass, paddingBias ? run('BiasAdd', [scores, paddingBias]) : scores);
        const mask = dropoutMask(pass, site, window, [heads, length, length]);
        const keptShares = applyMask(shares, mask, site);
        const context = product(keptShares, v);
        return { rows: swapHeads(context), saved: tracked ? [{ q, k, v, shares, mask, keptShares, context }] : [] };
      }),
    );
    return { output: asRows(windows.map(({ rows }) => rows)), saved: windows.flatMap((window) => window.saved) };
  });
  if (!tracked) return untracked(output);

  return pass.record(output, (gradient) => {
    const windows = byWindow(gradient).map((rows, window) =>
      scope(() => {
        const { q, k, v, shares, mask, keptShares, context } = saved[window];
        const toContext = swapHeads(rows);
        const toShares = applyMask(product(toContext, v, 'NT'), mask, site);
        // Softmax's gradient needs Σ toShares·shares for each row, which equals this far smaller sum.
        const rowSums = sumOfEachRow(cast(multiply(toContext, context), Type.float32));
        const toScores = multiply(subtract(toShares, cast(rowSums, shares.type)), shares);
        return [product(toScores, k), product(toScores, q, 'TN'), product(keptShares, toContext, 'TN')].map(swapHeads);
      }),
    );
    const [toQuery, toKey, toValue] = [0, 1, 2].map((input) => asRows(windows.map((window) => window[input])));
    pass.sendBack(query, multiply(toQuery, scale));
    pass.sendBack(key, toKey);
    pass.sendBack(value, toValue);
  });
}
