import { Turn } from '../jobs/turns.ts';

/** Long work that yields wherever it may be interrupted, and holds no transaction when it does. */
export type Steps = Generator<void, void>;

/** Lets calls have their turn, and the job be cancelled, between the steps. */
export async function takeSteps(steps: Steps, signal: AbortSignal): Promise<void> {
  const turn = new Turn({ signal });
  while (!steps.next().done) if (turn.isOver) await turn.next();
}

export function takeStepsAtOnce(steps: Steps): void {
  while (!steps.next().done);
}
