import type { KernelOf } from '../../graph.ts';
import { add, multiply, rsqrt, subtract, sum, widen } from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';
import type { Pass, Written } from './pass.ts';

const meanOfEachRow = (x: Value): Value => multiply(sum(x, 1), 1 / x.shape[1]);

export function normalise(pass: Pass, { input, gain, bias, epsilon }: KernelOf<'normalise'>): Written {
  const x = widen(pass.valueOf(input));
  const mean = meanOfEachRow(x);
  const centred = subtract(x, mean);
  const inverseDeviation = rsqrt(add(meanOfEachRow(multiply(centred, centred)), epsilon));
  const scaled = multiply(centred, inverseDeviation, pass.weight(gain));
  return {
    value: bias ? add(scaled, pass.weight(bias)) : scaled,
    backward(gradient, send) {
      const toOutput = widen(gradient);
      const standard = multiply(subtract(x, mean), inverseDeviation);
      if (bias) send.toWeights([bias], () => sum(toOutput, 0));
      send.toWeights([gain], () => sum(multiply(toOutput, standard), 0));
      const toStandard = multiply(toOutput, pass.weight(gain));
      const alongStandard = multiply(standard, meanOfEachRow(multiply(toStandard, standard)));
      send.toKernel(input, multiply(subtract(toStandard, meanOfEachRow(toStandard), alongStandard), inverseDeviation));
    },
  };
}
