/** The cross-entropy of each window's start and end, and its gradient, in one dispatch. */
import { targetRecords } from '../batch.ts';
import { scratch, type Matrix, type Records } from '../matrix.ts';
import type { Plan } from '../plan.ts';
import { REDUCING_THREADS, reduction, SUM_ALL } from './reduce.ts';
import { addColumnSums } from './sums.ts';

/** Adds the windows' losses to `total`, and gives the gradient of their sum, times the loss scale. */
export function loss(plan: Plan, logits: Matrix, total: Matrix): Matrix {
  const result = scratch(logits.rows, 2);
  const losses = scratch(plan.windowCount, 1);
  const targets: Records = {
    storage: { bytes: 8 * plan.tokenCount.most, fill: targetRecords },
    wgslType: 'array<vec2f>',
  };
  const eachToken = (statements: string): string => `
    for (var position = thread; position < window.length; position += ${REDUCING_THREADS}u) {
      let pair = logits(window.first + position, 0u).xy;
      ${statements}
    }`;
  plan.add({
    name: 'loss',
    reads: { logits, windows: plan.windows, targets },
    writes: { losses },
    result,
    threads: REDUCING_THREADS,
    groups: (batch) => batch.windows.length,
    declarations: [SUM_ALL, reduction('largestOfAll', (a, b) => `max(${a}, ${b})`)],
    body: `
      let window = windows[group];
      var largest = logits(window.first, 0u).xy;
      ${eachToken('largest = max(largest, pair);')}
      largest = largestOfAll(largest, thread);
      var total = vec2f();
      ${eachToken('total += exp(pair - largest);')}
      total = sumAll(total, thread);
      var shortfall = vec2f();
      ${eachToken(`
        let wanted = targets[window.first + position];
        shortfall += wanted * (largest - pair);
        finish(window.first + position, 0u, vec4f((exp(pair - largest) / total - wanted) * call.lossScale, 0, 0));`)}
      let both = sumAll(shortfall, thread) + log(total);
      if (thread == 0u) {
        set_losses(group, 0u, vec4f(both.x + both.y));
      }`,
  });
  addColumnSums(plan, losses, total);
  return result;
}
