/** Writes the steps of any kernel of a graph. */
import type { KernelOf, Rows } from '../../graph.ts';
import { add, convert, gatherRows, widen } from '../programs/stablehlo.ts';
import { attention } from './attention.ts';
import { activation, dense } from './dense.ts';
import { dropout } from './dropout.ts';
import { neighbours } from './neighbours.ts';
import { normalise } from './normalise.ts';
import type { Pass, Written } from './pass.ts';
import { fact } from './token-facts.ts';

function embed(pass: Pass, kernel: KernelOf<'embed'>): Written {
  const [first, ...others] = kernel.lookups.map(({ table, by, offset }) =>
    gatherRows(pass.weight(table), add(convert(fact(pass.facts, by), 'i32'), offset)),
  );
  return { value: add(first, ...others), backward: (gradient, send) => send.toLookups(kernel, widen(gradient)) };
}

function table(pass: Pass, kernel: KernelOf<'table'>): Written {
  return {
    value: pass.weight(kernel.table),
    backward: (gradient, send) => send.toWeights([kernel.table], () => gradient),
  };
}

function addition(pass: Pass, { input, other }: KernelOf<'add'>): Written {
  return {
    value: add(widen(pass.valueOf(input)), widen(pass.valueOf(other))),
    backward(gradient, send) {
      send.toKernel(input, gradient);
      send.toKernel(other, gradient);
    },
  };
}

export function writeKernel(pass: Pass, kernel: Rows): Written {
  switch (kernel.kind) {
    case 'embed':
      return embed(pass, kernel);
    case 'table':
      return table(pass, kernel);
    case 'dense':
      return dense(pass, kernel);
    case 'activate':
      return activation(pass, kernel);
    case 'add':
      return addition(pass, kernel);
    case 'normalise':
      return normalise(pass, kernel);
    case 'dropout':
      return dropout(pass, kernel);
    case 'attend':
      return attention(pass, kernel);
    case 'neighbours':
      return neighbours(pass, kernel);
  }
}
