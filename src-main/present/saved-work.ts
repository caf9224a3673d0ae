/** What a stopped training holds, in the same words for the window and the command line. */
import type { Evaluation } from '../contract/models.ts';
import type { SavedWork } from '../contract/trainings.ts';
import { bytes, count, score } from './wording.ts';

export function describeSavedWork({ training, bytes: size }: SavedWork): string {
  if (!training) return `Holds ${bytes(size)} on disk`;
  return `Saved at step ${count(training.steps)} of ${count(training.plannedSteps)}, ${bytes(size)} on disk`;
}

/** What keeping it gives. */
export function describeKeepable({ start, best }: { start: Evaluation | null; best: Evaluation | null }): string {
  if (!best) return `the latest weights, which ${start ? 'have not been scored yet' : 'no validation set has scored'}`;
  return `the checkpoint of step ${count(best.step)}, with F1 ${score(best.f1)} against ${score(start?.f1)} at the start`;
}

/** The first of the best-scoring evaluations after step 0, as the training itself picks. */
export const bestOf = (evaluations: Evaluation[]): Evaluation | undefined =>
  evaluations.filter(({ step }) => step > 0).toSorted((a, b) => b.f1 - a.f1)[0];
