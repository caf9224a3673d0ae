/** How often a learning curve's intervals and verdicts are right, in simulation. */
import { CURVES, simulateCurves } from '../support/curves.ts';

for (const labels of [120, 400, 1500]) {
  console.log(`${labels} labels, and 200 more`);
  const rows = Object.entries(CURVES).map(([name, curve]) => {
    const { truth, ...shares } = simulateCurves({ curve, labels, more: 200, runs: 1000 });
    const percents = Object.entries(shares).map(([figure, share]) => [figure, Math.round(100 * Number(share))]);
    return [name, { truth: Number(truth.toFixed(2)), ...Object.fromEntries(percents) }];
  });
  console.table(Object.fromEntries(rows));
}
