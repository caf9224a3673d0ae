/** The masks of model/dropout.ts, as steps. */
import { leastKeptDraw, MIX, STRIDE } from '../../dropout.ts';
import type { KernelOf } from '../../graph.ts';
import { add, compare, convert, iota, multiply, select, shiftRight, slice, widen, xor } from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';
import type { Pass, Written } from './pass.ts';
import { fact, seedIn } from './token-facts.ts';

function mix(value: Value): Value {
  const { shifts, factors } = MIX;
  const folded = (x: Value, shift: number): Value => xor(x, shiftRight(x, shift));
  return folded(multiply(folded(multiply(folded(value, shifts[0]), factors[0]), shifts[1]), factors[1]), shifts[2]);
}

/** Whole numbers, which broadcast to the shape of what is dropped. */
type Place = Record<'seed' | 'site' | 'row' | 'column', Value>;

/** Serves both ways: a gradient is masked and scaled as its value was. */
export function drop(x: Value, rate: number, place: Place): Value {
  const whole = (name: keyof Place): Value => convert(place[name], 'ui32');
  const rowKey = mix(add(mix(add(whole('seed'), multiply(whole('site'), STRIDE))), whole('row')));
  const draws = mix(add(rowKey, multiply(whole('column'), STRIDE)));
  return select(compare(draws, 'GE', leastKeptDraw(rate)), multiply(widen(x), 1 / (1 - rate)), 0);
}

export function dropout(pass: Pass, kernel: KernelOf<'dropout'>): Written {
  const { facts } = pass;
  const site = pass.siteOf(kernel.dropout);
  const masked = (x: Value): Value => {
    if (!site) return x;
    const rows = kernel.tableRows
      ? { seed: seedIn(slice(facts, 0, 0, 1), 'stepSeed'), row: iota([kernel.tableRows, 1], 0, 'ui32') }
      : { seed: seedIn(facts, 'windowSeed'), row: fact(facts, 'position') };
    return drop(x, kernel.dropout.rate, { ...rows, site, column: iota([1, kernel.width], 1, 'ui32') });
  };
  return {
    value: masked(pass.valueOf(kernel.input)),
    backward: (gradient, send) => send.toKernel(kernel.input, masked(gradient)),
  };
}
