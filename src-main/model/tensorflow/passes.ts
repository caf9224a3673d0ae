/** Writes a graph's forward and backward pass for micro-batches of one extent, and runs them on one after another. */
import type { KernelOf, Dropout, Graph, Rows, Weight } from '../graph.ts';
import type { Gradients, Pass, Windows, WithinWindows, Written } from './kernels/pass.ts';
import { FACTS_WIDTH } from './kernels/token-facts.ts';
import { writeKernel } from './kernels/write.ts';
import type { Arrange, Extent, MicroBatch, Placed } from './layout.ts';
import type { Plan } from './programs/plan.ts';
import type { Layer, Products } from './programs/products.ts';
import { add, widen } from './programs/stablehlo.ts';
import { Cell, cut, type Value } from './programs/value.ts';
import { scalar, upload } from './tensor.ts';
import type { Weights } from './weights.ts';
import { windowByWindow } from './window-by-window.ts';

/** How a device runs a network. */
export interface Method {
  products: Products;
  arrange: Arrange;
  /** Each layer as one program, in place of window by window and product by product. */
  wholeLayers: boolean;
}

export interface Model {
  graph: Graph;
  weights: Weights;
  method: Method;
}

/** Writing one is writing the forward pass. */
export class ForwardPass implements Pass {
  readonly products: Products;
  readonly lanes: number;
  readonly facts: Value;
  readonly #model: Model;
  readonly #training: { needing: ReadonlySet<Rows>; drops: boolean } | undefined;
  readonly #facts: Cell;
  readonly #written = new Map<Rows, Written>();
  readonly #shared = new Map<string, Value[]>();
  #placed: readonly Placed[] = [];

  constructor(model: Model, { lanes, laneLength }: Extent, training?: { needing: ReadonlySet<Rows>; drops: boolean }) {
    this.#model = model;
    this.#training = training;
    this.products = model.method.products;
    this.lanes = lanes;
    this.#facts = new Cell([lanes * laneLength, FACTS_WIDTH]);
    this.facts = this.#facts.value();
    for (const kernel of this.#byLevel(model.graph.kernels)) this.#written.set(kernel, writeKernel(this, kernel));
  }

  get logits(): Value {
    return this.valueOf(this.#model.graph.kernels.at(-1)!);
  }

  /** Writes the backward pass, down to the lowest trained weight. */
  backward(toLogits: Value, send: Omit<Gradients, 'toKernel'>): void {
    const { kernels } = this.#model.graph;
    const terms = new Map([[kernels.at(-1)!, [toLogits]]]);
    const toKernel = (kernel: Rows, term: Value): void => void terms.set(kernel, [...(terms.get(kernel) ?? []), term]);
    for (const kernel of this.#byLevel(kernels.filter((one) => this.needsGradient(one)).reverse())) {
      const [first, ...others] = terms.get(kernel)!;
      const gradient = others.length > 0 ? add(widen(first), ...others.map(widen)) : first;
      this.#written.get(kernel)!.backward(gradient, { ...send, toKernel });
    }
  }

  /** Runs a plan that was made of this pass's values. */
  run(plan: Plan, microBatch: MicroBatch, facts: Float32Array): void {
    this.#model.weights.prepare();
    this.#placed = microBatch.windows;
    this.#facts.set(upload(facts, this.#facts.shape));
    try {
      plan.run();
    } finally {
      this.#facts.clear();
    }
  }

  valueOf(kernel: Rows): Value {
    return this.#written.get(kernel)!.value;
  }

  weight(weight: Weight): Value {
    return this.#model.weights.cell(weight).value();
  }

  operands(kernel: KernelOf<'dense'>): Layer {
    const { weight, bias } = this.#model.weights.operands(kernel);
    return { weight: weight.value(), bias: bias?.value(), isLasting: !this.#training };
  }

  needsGradient(kernel: Rows): boolean {
    return this.#training?.needing.has(kernel) ?? false;
  }

  siteOf({ rate, site }: Dropout): Value | undefined {
    return this.#training?.drops && rate > 0 ? new Cell([]).lend(scalar(site)).value() : undefined;
  }

  withinWindows(inputs: Pick<Windows, 'rows' | 'tables'>, work: WithinWindows): Pick<Windows, 'rows' | 'tables'> {
    const { facts, lanes } = this;
    if (this.#model.method.wholeLayers) return work({ ...inputs, facts, lanes, holds: 'any windows' });
    return windowByWindow({ ...inputs, facts }, work, () => this.#placed);
  }

  shared(key: string, compute: () => Value[]): Value[] {
    if (!this.#shared.has(key)) {
      cut();
      this.#shared.set(key, compute());
      cut();
    }
    return this.#shared.get(key)!;
  }

  /** Where layers are whole programs, each level begins a new one. */
  *#byLevel(kernels: readonly Rows[]): Generator<Rows> {
    for (const [index, kernel] of kernels.entries()) {
      if (this.#model.method.wholeLayers && index > 0 && kernel.level !== kernels[index - 1].level) cut();
      yield kernel;
    }
  }
}
