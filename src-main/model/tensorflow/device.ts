/** What the rest of the model may know of TensorFlow and the device that it runs on. */
import type { Network } from '../network.ts';
import { binding } from './binding.ts';
import { cpuHasBfloat16 } from './hardware.ts';
import type { Arithmetic } from './kernels/pass.ts';
import { currentDevice, Type } from './tensor.ts';

export { currentDevice, pinToCpu } from './tensor.ts';

export const tensorFlowVersion = (): string => binding().TF_Version;
export const seesGpu = (): boolean => binding().isUsingGpuDevice();

export function arithmeticFor(precision: Network['precision']): Arithmetic {
  // oneDNN has no bfloat16 kernels for a CPU without those instructions.
  const fused = currentDevice() === 'cpu' && (precision === 'float32' || cpuHasBfloat16());
  return { productType: Type[precision], fused };
}
