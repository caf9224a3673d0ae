/** McNemar's exact two-sided p, from the questions that only one run, or only the other, gets right. */
export function mcnemar(onlyA: number, onlyB: number): number {
  const fewer = Math.min(onlyA, onlyB);
  const all = onlyA + onlyB;
  if (all - 2 * fewer <= 1) return 1;
  // In logarithms, since 2 ** -all underflows long before p does.
  let logLargest = -all * Math.LN2;
  for (let k = 1; k <= fewer; k++) logLargest += Math.log((all - k + 1) / k);
  let tail = 1;
  for (let k = fewer, term = 1; k > 0; k--) {
    term *= k / (all - k + 1);
    tail += term;
  }
  return Math.min(1, Math.exp(logLargest + Math.log(2 * tail)));
}
