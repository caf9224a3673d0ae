/** Attention. The shares are not kept: the backward pass computes them again, which halves a step's memory. */
import { ROWS_PER_HEAD } from '../../dropout.ts';
import type { KernelOf } from '../../graph.ts';
import type { Products } from '../programs/products.ts';
import * as hlo from '../programs/stablehlo.ts';
import type { Value } from '../programs/value.ts';
import { drop } from './dropout.ts';
import type { Pass, Windows, Written } from './pass.ts';
import { relativeTerm, type RelativeTerm } from './relative.ts';
import { rotate } from './rotary.ts';
import { pairedFact, seedIn } from './token-facts.ts';

type Attend = KernelOf<'attend'>;

/** Added to a score, it hides the key. */
export const HIDDEN = -1e30;

/** From [rows, parts × heads × size], each part as [lanes, heads, length, size]. */
function toHeads(products: Products, x: Value, lanes: number, heads: number, parts: number): Value[] {
  const length = x.shape[0] / lanes;
  const byHead = products.reshape(x, [lanes, length, parts, heads, -1]);
  const stacked = products.reshape(products.transpose(byHead, [2, 0, 3, 1, 4]), [parts * lanes, heads, length, -1]);
  return parts === 1 ? [stacked] : products.split(stacked, parts);
}

function toRows(products: Products, parts: readonly Value[]): Value {
  const [lanes, heads, length] = parts[0].shape;
  const rounded = parts.map(products.round);
  const stacked = parts.length === 1 ? rounded[0] : products.join(rounded);
  const byHead = products.reshape(stacked, [parts.length, lanes, heads, length, -1]);
  return products.reshape(products.transpose(byHead, [1, 3, 0, 2, 4]), [lanes * length, -1]);
}

/** Whether a query sees a key, ready to broadcast to [lanes, 1, length, length]; undefined when all do. */
function visibility({ facts, lanes, holds }: Windows, reach: number | undefined): Value | undefined {
  const [from, to] = pairedFact(facts, 'window', lanes);
  const conditions: Value[] = [];
  if (holds === 'any windows') conditions.push(hlo.compare(from, 'EQ', to));
  if (holds === 'one window first') conditions.push(hlo.compare(to, 'EQ', hlo.slice(from, 2, 0, 1)));
  if (reach !== undefined) {
    conditions.push(hlo.compare(hlo.abs(hlo.subtract(...pairedFact(facts, 'position', lanes))), 'LE', reach));
  }
  return conditions.length > 0 ? hlo.and(conditions[0], ...conditions.slice(1)) : undefined;
}

function dropShares(shares: Value, { facts, lanes }: Windows, site: Value, { heads, dropout }: Attend): Value {
  const [query, key] = pairedFact(facts, 'position', lanes);
  const headRows = hlo.multiply(hlo.iota([heads, 1, 1], 0, 'ui32'), ROWS_PER_HEAD);
  const row = hlo.add(hlo.convert(query, 'ui32'), headRows);
  const seed = hlo.reshape(seedIn(facts, 'windowSeed'), query.shape);
  return drop(shares, dropout.rate, { seed, site, row, column: key });
}

/** What both passes compute. The first of the rows is the kernel's input; the tables are listed in `attention`. */
function weigh(
  products: Products,
  kernel: Attend,
  windows: Windows,
): Record<'queries' | 'keys' | 'values' | 'shares', Value> & { terms: RelativeTerm[]; kept(): Value } {
  const { heads, scale, reach, relative } = kernel;
  const { lanes, rows, tables } = windows;
  const [queries, keys, values] = toHeads(products, rows[0], lanes, heads, 3);
  const terms = relative
    ? [
        relativeTerm(products, relative, 'queries', queries, tables[0]),
        relativeTerm(products, relative, 'keys', keys, tables[1]),
      ]
    : [];
  const added = relative ? hlo.multiply(hlo.add(terms[0].scores, terms[1].scores), scale) : undefined;
  const visible = visibility(windows, reach);
  const shares = products.shares(queries, keys, scale, visible ? hlo.select(visible, added ?? 0, HIDDEN) : added);
  const site = tables.at(terms.length);
  const kept = (): Value => products.round(site ? dropShares(shares, windows, site, kernel) : shares);
  return { queries, keys, values, shares, terms, kept };
}

function attend(products: Products, kernel: Attend, windows: Windows): Pick<Windows, 'rows' | 'tables'> {
  const { values, kept } = weigh(products, kernel, windows);
  return { rows: [toRows(products, [products.product(kept(), values, 'NN')])], tables: [] };
}

/** The rows are the kernel's input, the context's gradient, and that times the context, summed for each head. */
function attendBack(products: Products, kernel: Attend, windows: Windows): Pick<Windows, 'rows' | 'tables'> {
  const { lanes, rows } = windows;
  const { queries, keys, values, shares, terms, kept } = weigh(products, kernel, windows);
  const [toContext] = toHeads(products, rows[1], lanes, kernel.heads, 1);
  const toKept = products.product(toContext, values, 'NT');

  const keptShares = kept();
  const rowSums = hlo.transpose(hlo.reshape(rows[2], [lanes, -1, kernel.heads, 1]), [0, 2, 1, 3]);
  const pull = hlo.multiply(hlo.widen(keptShares), hlo.widen(toKept));
  const toScores = products.round(
    hlo.multiply(hlo.subtract(pull, hlo.multiply(hlo.widen(shares), rowSums)), kernel.scale),
  );

  const toParts = [
    products.product(toScores, keys, 'NN'),
    products.product(toScores, queries, 'TN'),
    products.product(keptShares, toContext, 'TN'),
  ];
  const toTables = terms.map((term, part) => {
    const { toTokens, toTable } = term.backward(toScores);
    toParts[part] = hlo.add(hlo.widen(toParts[part]), hlo.widen(toTokens));
    return hlo.widen(toTable);
  });
  return { rows: [toRows(products, toParts)], tables: toTables };
}

export function attention(pass: Pass, kernel: Attend): Written {
  const { products } = pass;
  const { heads, rotaryBase, relative } = kernel;
  const turned = (x: Value, direction: 1 | -1): Value =>
    rotaryBase ? rotate(pass, x, heads, rotaryBase, direction) : x;
  const input = products.round(turned(pass.valueOf(kernel.input), 1));
  const positions = relative ? [relative.keys, relative.queries] : [];
  const site = pass.siteOf(kernel.dropout);
  const tables = [...positions.map((table) => pass.valueOf(table)), ...(site ? [site] : [])];
  const [context] = pass.withinWindows({ rows: [input], tables }, (windows) => attend(products, kernel, windows)).rows;
  return {
    value: context,
    backward(gradient, send) {
      const toContext = products.round(gradient);
      // Softmax's gradient needs Σ toShares × shares for each query, which equals this far smaller sum.
      const perHead = hlo.reshape(hlo.multiply(hlo.widen(toContext), hlo.widen(context)), [
        context.shape[0],
        heads,
        -1,
      ]);
      const rows = [input, toContext, hlo.reshape(hlo.sum(perHead, 2), [-1, heads])];
      const back = pass.withinWindows({ rows, tables }, (windows) => attendBack(products, kernel, windows));
      send.toKernel(kernel.input, turned(back.rows[0], -1));
      for (const [index, table] of positions.entries()) send.toKernel(table, back.tables[index]);
    },
  };
}
