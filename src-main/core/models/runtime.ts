import { toFailure } from '../../contract/errors.ts';
import type { Runtime, runtimeCalls } from '../../contract/runtime.ts';
import type { Handlers } from '../jobs/define.ts';
import { runInWorker } from '../jobs/worker.ts';

let described: Promise<Runtime> | undefined;

async function describeRuntime(): Promise<Runtime> {
  try {
    const { tensorFlowVersion, ...runtime } = await runInWorker('describeRuntime', undefined);
    return { available: true, tensorflow: tensorFlowVersion, ...runtime };
  } catch (error) {
    // Asked again, it tries again: the user may have repaired the installation.
    described = undefined;
    return { available: false, problem: toFailure(error).message };
  }
}

export const runtimeHandlers: Handlers<typeof runtimeCalls> = {
  'runtime.describe': () => (described ??= describeRuntime()),
  'runtime.selfTest': () => runInWorker('selfTest', undefined).finally(() => (described = undefined)),
};
