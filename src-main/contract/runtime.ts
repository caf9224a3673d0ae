import { noInput, returning } from './define.ts';
import type { Hardware } from './models.ts';

/** `precision` is what `auto` means on this device. */
interface WorkingRuntime extends Hardware {
  available: true;
  deviceName: string;
  /** TensorFlow's version. */
  tensorflow: string;
  threads: number;
  /** Set when a GPU is present but not used. */
  gpuProblem?: { reason: string; remedy: string };
}

/** Where TensorFlow cannot load, everything but training and prediction still works. */
export type Runtime = WorkingRuntime | { available: false; problem: string };

export interface SelfTest {
  passed: boolean;
  device: Hardware['device'];
  detail: string;
}

export const runtimeCalls = {
  /** Starts TensorFlow the first time, which takes a second or more. */
  'runtime.describe': returning<Runtime>()(noInput),
  'runtime.selfTest': returning<SelfTest>()(noInput),
};
