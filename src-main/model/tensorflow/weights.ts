/** A network's weights on the device: as they are stored, and as its products take them. */
import type { Slot } from '../backend.ts';
import type { KernelOf, Graph, Weight } from '../graph.ts';
import { Plan, type Write } from './programs/plan.ts';
import type { Products } from './programs/products.ts';
import { join, reshape } from './programs/stablehlo.ts';
import { Cell, cut } from './programs/value.ts';
import { download, upload } from './tensor.ts';

export function slotOf(cell: Cell, onWrite?: () => void): Slot {
  return {
    shape: cell.shape,
    read: () => download(cell.tensor),
    write(values) {
      cell.clear();
      cell.set(upload(values, cell.shape));
      onWrite?.();
    },
  };
}

export class Weights {
  readonly stored: ReadonlyMap<Weight, Cell>;
  readonly #products: Products;
  readonly #operands = new Map<KernelOf<'dense'>, { weight: Cell; bias?: Cell }>();
  /** The operands of one level are made together, and only after its weights have changed. */
  readonly #levels: { weights: Set<Weight>; cells: Cell[]; plan: Plan; isStale: boolean }[] = [];

  constructor(graph: Graph, products: Products) {
    this.#products = products;
    this.stored = new Map([...graph.weights.values()].map((weight) => [weight, new Cell(weight.shape)]));
    const dense = graph.kernels.filter((kernel) => kernel.kind === 'dense');
    for (const kernels of Map.groupBy(dense, ({ level }) => level).values()) {
      const writes: Write[] = [];
      const stacked = (weights: readonly Weight[], exact: boolean): Cell => {
        const parts = weights.map((weight) => this.cell(weight).value());
        const whole = join(
          parts.map((part) => (part.shape.length > 2 ? reshape(part, [part.shape[0], -1]) : part)),
          0,
        );
        const value = exact ? whole : products.round(whole);
        if (value === parts[0]) return this.cell(weights[0]);
        const cell = new Cell(value.shape, value.type);
        writes.push([cell, value]);
        return cell;
      };
      cut();
      for (const kernel of kernels) {
        const { weights, biases, exact } = kernel;
        const bias = biases.length > 0 ? stacked(biases, exact) : undefined;
        this.#operands.set(kernel, { weight: stacked(weights, exact), bias });
      }
      const weights = new Set(kernels.flatMap((kernel) => [...kernel.weights, ...kernel.biases]));
      this.#levels.push({ weights, cells: writes.map(([cell]) => cell), plan: new Plan(writes), isStale: true });
    }
  }

  cell(weight: Weight): Cell {
    return this.stored.get(weight)!;
  }

  operands(kernel: KernelOf<'dense'>): { weight: Cell; bias?: Cell } {
    return this.#operands.get(kernel)!;
  }

  /** Frees the operands that were made of this weight. */
  changing(weight: Weight): void {
    this.#products.forgetWeights();
    for (const level of this.#levels) {
      if (level.isStale || !level.weights.has(weight)) continue;
      level.isStale = true;
      for (const cell of level.cells) cell.clear();
    }
  }

  /** Call it before a plan that reads operands. */
  prepare(): void {
    for (const level of this.#levels) {
      if (level.isStale) level.plan.run();
      level.isStale = false;
    }
  }

  dispose(): void {
    this.#products.forgetWeights();
    for (const cell of [...this.stored.values(), ...this.#levels.flatMap((level) => level.cells)]) cell.clear();
  }
}
