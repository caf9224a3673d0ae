/** Plans a graph's forward and backward passes, kernel by kernel. */
import { type KernelOf, inputsOf, needingGradients, type Graph, type Rows, type Weight } from '../graph.ts';
import type { Mirror } from './banks.ts';
import { activate, activateGradient } from './kernels/activate.ts';
import { add } from './kernels/add.ts';
import { attentionGradients } from './kernels/attention-gradient.ts';
import { attention, type Attended } from './kernels/attention.ts';
import { addBiasGradient, addWeightGradient, dense, denseInputGradient, type Dense } from './kernels/dense.ts';
import { distances } from './kernels/distances.ts';
import { dropout } from './kernels/dropout.ts';
import { addTableGradient, embed } from './kernels/embed.ts';
import { neighbours, neighboursGradient } from './kernels/neighbours.ts';
import { normalise, normaliseGradient, type Normalise } from './kernels/normalise.ts';
import { rotate } from './kernels/rotate.ts';
import { addColumnSums } from './kernels/sums.ts';
import { joinRows, type Matrix } from './matrix.ts';
import type { Plan } from './plan.ts';

export interface Weights {
  master: Mirror;
  /** The dense layers' weights in float16. */
  narrowed: Mirror;
}

export class Passes {
  readonly #plan: Plan;
  readonly #graph: Graph;
  readonly #weights: Weights;
  readonly #dropping: boolean;
  readonly #results = new Map<Rows, Matrix>();
  readonly #attended = new Map<Rows, Attended>();

  constructor(plan: Plan, graph: Graph, weights: Weights, { dropping = false } = {}) {
    this.#plan = plan;
    this.#graph = graph;
    this.#weights = weights;
    this.#dropping = dropping;
  }

  /** Gives the logits. */
  forward(): Matrix {
    for (const kernel of this.#graph.kernels) this.#results.set(kernel, this.#compute(kernel));
    return this.#resultOf(this.#graph.kernels.at(-1)!);
  }

  /** Adds to `totals`, which mirrors the trained weights. */
  backward(logitsGradient: Matrix, trained: ReadonlySet<Weight>, totals: Mirror): void {
    const { kernels } = this.#graph;
    const needing = needingGradients(this.#graph, trained);
    const gradients = new Map([[kernels.at(-1)!, logitsGradient]]);
    for (const kernel of kernels.toReversed()) {
      const gradient = gradients.get(kernel);
      if (!gradient || !needing.has(kernel)) continue;
      const inputGradients = this.#differentiate(kernel, gradient, totals);
      for (const [index, input] of inputsOf(kernel).entries()) {
        if (!needing.has(input)) continue;
        const share = inputGradients[index]();
        const earlier = gradients.get(input);
        gradients.set(input, earlier ? add(this.#plan, earlier, share) : share);
      }
    }
  }

  #compute(kernel: Rows): Matrix {
    const plan = this.#plan;
    const { master } = this.#weights;
    const [input, other] = inputsOf(kernel).map((rows) => this.#resultOf(rows));
    switch (kernel.kind) {
      case 'embed':
        return embed(plan, kernel.lookups, ({ table }) => master.piecesOf(table));
      case 'table':
        return master.stacked(kernel.table)!;
      case 'dense':
        return dense(plan, this.#dense(kernel), input);
      case 'activate':
        return activate(plan, kernel, input);
      case 'add':
        return add(plan, input, other);
      case 'normalise':
        return normalise(plan, this.#normalise(kernel), input);
      case 'dropout':
        return this.#dropout(kernel, input);
      case 'attend':
        return this.#attend(kernel);
      case 'neighbours':
        return neighbours(plan, kernel.size, input);
    }
  }

  /** Adds to its weights' totals. For each of its inputs, gives a way to get that gradient, which may not be needed. */
  #differentiate(kernel: Rows, gradient: Matrix, totals: Mirror): (() => Matrix)[] {
    const plan = this.#plan;
    switch (kernel.kind) {
      case 'embed':
        for (const lookup of kernel.lookups) addTableGradient(plan, lookup, gradient, totals.piecesOf(lookup.table));
        return [];
      case 'table':
        addColumnSums(plan, joinRows(gradient, 1), joinRows(totals.stacked(kernel.table)!, 1));
        return [];
      case 'dense': {
        const layer = this.#dense(kernel);
        const ofWeights = totals.stacked(...kernel.weights);
        const ofBiases = totals.stacked(...kernel.biases);
        if (ofWeights) addWeightGradient(plan, layer, this.#recalled(kernel.input), gradient, ofWeights);
        if (ofBiases) addBiasGradient(plan, layer, gradient, ofBiases);
        return [() => denseInputGradient(plan, layer, gradient)];
      }
      case 'activate':
        return [() => activateGradient(plan, kernel, this.#resultOf(kernel.input), gradient)];
      case 'add':
        return [() => gradient, () => gradient];
      case 'normalise': {
        const ofWeights = { gain: totals.stacked(kernel.gain), bias: totals.stacked(kernel.bias) };
        const input = this.#resultOf(kernel.input);
        const ofInput = normaliseGradient(plan, this.#normalise(kernel), input, gradient, ofWeights);
        return [() => ofInput];
      }
      case 'dropout':
        return [() => this.#dropout(kernel, gradient)];
      case 'attend': {
        const { input, relative } = attentionGradients(plan, this.#attended.get(kernel)!, gradient);
        return [() => this.#rotate(kernel, input, 'back'), () => relative!.queries, () => relative!.keys];
      }
      case 'neighbours':
        return [() => neighboursGradient(plan, kernel.size, gradient)];
    }
  }

  #resultOf(kernel: Rows): Matrix {
    return this.#results.get(kernel)!;
  }

  /** In float32, what is cheap is computed again: keeping it would take half as much memory again. */
  #recalled(kernel: Rows): Matrix {
    const plan = this.#plan;
    if (plan.settings.type === 'f16') return this.#resultOf(kernel);
    if (kernel.kind === 'activate') return activate(plan, kernel, this.#resultOf(kernel.input), { fused: false });
    return kernel.kind === 'normalise' ? this.#compute(kernel) : this.#resultOf(kernel);
  }

  #dense({ weights, biases, exact }: KernelOf<'dense'>): Dense {
    const { master, narrowed } = this.#weights;
    const type = exact ? 'f32' : this.#plan.settings.type;
    return {
      type,
      weights: (type === 'f32' ? master : narrowed).stacked(...weights)!,
      bias: master.stacked(...biases),
    };
  }

  #normalise({ gain, bias, epsilon }: KernelOf<'normalise'>): Normalise {
    const { master } = this.#weights;
    return { gain: master.stacked(gain)!, bias: master.stacked(bias), epsilon };
  }

  #dropout(kernel: KernelOf<'dropout'>, matrix: Matrix): Matrix {
    if (!this.#dropping) return matrix;
    return dropout(this.#plan, kernel.dropout, matrix, kernel.tableRows === undefined ? 'tokens' : 'table');
  }

  #rotate({ heads, rotaryBase }: KernelOf<'attend'>, matrix: Matrix, way: 'forth' | 'back'): Matrix {
    return rotaryBase === undefined ? matrix : rotate(this.#plan, matrix, heads, rotaryBase, way);
  }

  #attend(kernel: KernelOf<'attend'>): Matrix {
    const plan = this.#plan;
    const { heads, scale, reach, relative } = kernel;
    const attended = attention(plan, {
      heads,
      scale,
      reach,
      input: this.#rotate(kernel, plan.forProducts(this.#resultOf(kernel.input)), 'forth'),
      dropout: this.#dropping && kernel.dropout.rate > 0 ? kernel.dropout : undefined,
      relative: relative && distances(plan, relative, this.#resultOf(relative.queries), this.#resultOf(relative.keys)),
    });
    this.#attended.set(kernel, attended);
    return attended.context;
  }
}
