import { keep, release, run, scope, upload, type Tensor } from '../tensor.ts';
import type { Variable } from '../weights.ts';
import { add, integer, joinRows } from './math.ts';

/** The trained weights' gradients, summed over the micro-batches of one step. */
export class Gradients {
  readonly #trained: ReadonlySet<Variable>;
  readonly #sums = new Map<Variable, Tensor>();
  /** An embedding table's gradient stays a list of rows until the step ends. */
  readonly #tableRows = new Map<Variable, { indices: number[]; parts: Tensor[] }>();

  constructor(trained: Iterable<Variable>) {
    this.#trained = new Set(trained);
  }

  wants(weight: Variable): boolean {
    return this.#trained.has(weight);
  }

  add(weight: Variable, gradient: Tensor): void {
    const earlier = this.#sums.get(weight);
    this.#sums.set(weight, keep(earlier ? add(earlier, gradient) : run('Identity', [gradient])));
    release(earlier);
  }

  addRows(table: Variable, indices: Int32Array, gradient: Tensor): void {
    const rows = this.#tableRows.get(table) ?? { indices: [], parts: [] };
    rows.parts.push(keep(run('Identity', [gradient])));
    for (const index of indices) rows.indices.push(index);
    this.#tableRows.set(table, rows);
  }

  /** One gradient per weight, of the weight's shape, valid until `clear`. */
  totals(): ReadonlyMap<Variable, Tensor> {
    for (const [table, { indices, parts }] of this.#tableRows) {
      scope(() => {
        const inputs = [joinRows(parts), upload(Int32Array.from(indices)), integer(table.shape[0])];
        this.add(table, run('UnsortedSegmentSum', inputs));
      });
      this.#tableRows.delete(table);
      release(...parts);
    }
    return this.#sums;
  }

  clear(): void {
    release(...this.#sums.values(), ...[...this.#tableRows.values()].flatMap((rows) => rows.parts));
    this.#sums.clear();
    this.#tableRows.clear();
  }
}
