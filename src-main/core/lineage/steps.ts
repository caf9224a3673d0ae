import { Turn } from '../jobs/turns.ts';

/** Long work that yields wherever it may be interrupted, and holds no transaction when it does. */
export type Steps<Result = void> = Generator<void, Result>;

/** Lets calls have their turn, and the job be cancelled, between the steps. */
export async function takeSteps<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  const turn = new Turn({ signal });
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (turn.isOver) await turn.next();
  }
}

export function takeStepsAtOnce(steps: Steps): void {
  while (!steps.next().done);
}
