const MAX_POINTS = 300;

/** A loss for each step as at most a few hundred points, each the mean of the steps up to it. */
export function thinLosses(losses: readonly number[], plannedSteps = losses.length): { step: number; loss: number }[] {
  const width = Math.ceil(plannedSteps / MAX_POINTS);
  const points = [];
  for (let from = 0; from < losses.length; from += width) {
    const step = Math.min(from + width, losses.length);
    let sum = 0;
    for (let index = from; index < step; index++) sum += losses[index];
    points.push({ step, loss: sum / (step - from) });
  }
  return points;
}
