import type { KernelOf } from '../../graph.ts';
import { add, compare, join, pad, reshape, select, split, widen } from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';
import type { Pass, Written } from './pass.ts';
import { fact } from './token-facts.ts';

/** For each token, the row of the one `places` further on in its window, or zeros. */
function shifted({ facts }: Pass, x: Value, places: number): Value {
  const moved = (rows: Value): Value => pad(rows, 0, -places, places);
  const windows = fact(facts, 'window');
  return select(compare(moved(windows), 'EQ', windows), moved(x), 0);
}

export function neighbours(pass: Pass, { input, size }: KernelOf<'neighbours'>): Written {
  const x = widen(pass.valueOf(input));
  const offsets = Array.from({ length: size }, (_, index) => index - (size - 1) / 2);
  const copies = offsets.map((places) => reshape(shifted(pass, x, places), [...x.shape, 1]));
  return {
    value: reshape(join(copies, 2), [x.shape[0], -1]),
    backward(gradient, send) {
      const toCopies = split(reshape(widen(gradient), [...x.shape, size]), 2, size);
      const [first, ...others] = toCopies.map((copy, index) => shifted(pass, reshape(copy, x.shape), -offsets[index]));
      send.toKernel(input, add(first, ...others));
    },
  };
}
