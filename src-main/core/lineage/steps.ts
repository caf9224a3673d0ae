import { setImmediate } from 'node:timers/promises';

/** Long work that yields wherever it may be interrupted, and holds no transaction when it does. */
export type Steps = Generator<void, void>;

/** Lets calls have their turn, and the job be cancelled, between the steps. */
export async function takeSteps(steps: Steps, signal: AbortSignal): Promise<void> {
  while (!steps.next().done) {
    await setImmediate();
    signal.throwIfAborted();
  }
}

export function takeStepsAtOnce(steps: Steps): void {
  while (!steps.next().done);
}
