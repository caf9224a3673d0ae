import type { TrainingWindow } from '../../network.ts';
import { run, scope, upload, type Tensor } from '../tensor.ts';
import { integers, joinRows, multiply, scalar, splitRows, subtract, transpose } from './math.ts';

/**
 * Start plus end cross-entropy of these windows, as their share of the mean over `batchSize` windows,
 * and its gradient. `logits` is [tokens, 2].
 */
export function spanLoss(
  logits: Tensor,
  windows: readonly TrainingWindow[],
  batchSize: number,
): { loss: Tensor; gradient: Tensor } {
  const lengths = windows.map(({ ids }) => ids.length);
  const marks = new Float32Array(logits.shape[0] * 2);
  let offset = 0;
  for (const { ids, start, end } of windows) {
    marks[(offset + start) * 2] = marks[(offset + end) * 2 + 1] = 1;
    offset += ids.length;
  }
  return scope(() => {
    const targets = upload(marks, logits.shape);
    const logChances = joinRows(
      splitRows(logits, lengths).map((rows) => transpose(run('LogSoftmax', [transpose(rows, [1, 0])]), [1, 0])),
    );
    return {
      loss: multiply(run('Sum', [multiply(logChances, targets), integers([0, 1])]), scalar(-1 / batchSize)),
      gradient: multiply(subtract(run('Exp', [logChances]), targets), scalar(1 / batchSize)),
    };
  });
}
