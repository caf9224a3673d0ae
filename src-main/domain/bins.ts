/** Cuts measured values into ranges of about equal counts. */

/** How far a cut may move for the sake of a round number, as a share of a range's values. */
const SLACK = 0.25;

/** Rising round numbers, each the start of a range after the first. Ties can leave fewer ranges than were wanted. */
export function cutPoints(sorted: Float64Array, ranges: number): number[] {
  const at = (place: number): number =>
    sorted[Math.min(sorted.length - 1, Math.floor((place * sorted.length) / ranges))];
  const cuts: number[] = [];
  for (let range = 1; range < ranges && sorted.length > 0; range++) {
    const exact = at(range);
    let cut = exact;
    for (let digits = 15; digits >= 2; digits--) {
      const rounded = Number(exact.toPrecision(digits));
      if (rounded >= at(range - SLACK) && rounded <= at(range + SLACK)) cut = rounded;
    }
    if (cut > (cuts.at(-1) ?? sorted[0])) cuts.push(cut);
  }
  // Where nearly all values are the smallest, the others still get a range.
  const next = cuts.length === 0 ? sorted.find((value) => value > sorted[0]) : undefined;
  return next === undefined ? cuts : [next];
}
