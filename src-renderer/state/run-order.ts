import type { Run } from '../../src-main/contract/runs.ts';

/** A model's id is above that of the model it was trained from, and one from outside comes before them all. */
function ageOf({ origin }: Run): number {
  const models = origin.kind === 'predicted' ? origin.models : [];
  return Math.max(0, ...models.map((model) => (model.kind === 'workspace' ? model.id : 0)));
}

/** Puts a starting model's run before those of what was trained from it, so that a gain shows as one. */
export function startingModelsFirst(runs: Run[]): Run[] {
  const isPredicted = (run: Run): boolean => run.origin.kind === 'predicted';
  const predicted = runs.filter(isPredicted).sort((a, b) => ageOf(a) - ageOf(b));
  return runs.map((run) => (isPredicted(run) ? predicted.shift()! : run));
}
