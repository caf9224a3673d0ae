/** Dense layers and the activations that follow them. */
import type { KernelOf, Activation } from '../../graph.ts';
import { activate, slopeAt } from '../programs/activations.ts';
import { join, multiply, split, sum, widen } from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';
import type { Pass, Written } from './pass.ts';

export function dense(pass: Pass, kernel: KernelOf<'dense'>, activation?: Activation): Written {
  const { products } = pass;
  const asOperand = kernel.exact ? widen : products.round;
  const input = asOperand(pass.valueOf(kernel.input));
  const layer = pass.operands(kernel);
  return {
    value: products.affine(input, layer, activation),
    backward(gradient, send) {
      const operand = asOperand(gradient);
      if (pass.needsGradient(kernel.input)) send.toKernel(kernel.input, products.product(operand, layer.weight, 'NN'));
      send.toWeights(kernel.weights, () => products.product(operand, input, 'TN'));
      send.toWeights(kernel.biases, () => sum(widen(operand), 0));
    },
  };
}

export function activation(pass: Pass, kernel: KernelOf<'activate'>): Written {
  const { input, activation: name, gated } = kernel;
  // With no backward pass, the sums are not needed, and the product activates them as it stores them.
  if (input.kind === 'dense' && !input.exact && !gated && !pass.needsGradient(kernel)) return dense(pass, input, name);
  const sums = pass.valueOf(input);
  const halves = (): Value[] => (gated ? split(sums, 1, 2) : [sums]).map(widen);
  const [activated, ...gate] = halves();
  return {
    value: multiply(activate(activated, name), ...gate),
    backward(gradient, send) {
      const [activated, ...gate] = halves();
      const toOutput = widen(gradient);
      const toGate = gate.map(() => multiply(toOutput, activate(activated, name)));
      send.toKernel(input, join([multiply(toOutput, slopeAt(activated, name), ...gate), ...toGate], 1));
    },
  };
}
