/** A training step: gradients summed over the micro-batches, then one update. Only the loss is read back. */
import { UserError } from '../../contract/errors.ts';
import { OutOfMemory, type Learner, type Slot, type Step } from '../backend.ts';
import { type KernelOf, needingGradients, type Lookup, type Rows, type Weight } from '../graph.ts';
import { AdamW, type Trained } from './adamw.ts';
import { spanLoss } from './kernels/loss.ts';
import { lookedUp, tokenFacts } from './kernels/token-facts.ts';
import type { Extent } from './layout.ts';
import { ForwardPass, type Model } from './passes.ts';
import { joinRows } from './programs/onednn.ts';
import { Plan } from './programs/plan.ts';
import { add, reshape, split, widen } from './programs/stablehlo.ts';
import { Cell, type Shape, type Value } from './programs/value.ts';
import { download, integers, run, scope, upload, zeros, type Tensor } from './tensor.ts';
import { slotOf } from './weights.ts';

interface Lesson {
  pass: ForwardPass;
  plan: Plan;
  /** The gradient of each embedding's rows. A table's own is made of them once, as the step ends. */
  embedded: Map<KernelOf<'embed'>, Cell>;
}

export class TensorFlowLearner implements Learner {
  readonly moments = new Map<Weight, { mean: Slot; square: Slot }>();
  readonly #model: Model;
  readonly #needing: ReadonlySet<Rows>;
  readonly #trained = new Map<Weight, Trained>();
  readonly #optimiser: AdamW;
  /** By shape: what a sum starts from. */
  readonly #zeros = new Map<string, Cell>();
  readonly #loss = this.#sum([]);
  readonly #lessons = new Map<string, Lesson>();

  constructor(model: Model, trained: ReadonlySet<Weight>) {
    this.#model = model;
    this.#needing = needingGradients(model.graph, trained);
    const lookups = model.graph.kernels.flatMap((kernel) => (kernel.kind === 'embed' ? kernel.lookups : []));
    for (const weight of trained) {
      const { shape } = weight;
      const gradient = lookups.some(({ table }) => table === weight) ? new Cell(shape) : this.#sum(shape);
      const [mean, square] = [0, 1].map(() => new Cell(shape).set(zeros(shape)));
      this.#trained.set(weight, { weight, stored: model.weights.cell(weight), gradient, mean, square });
      this.moments.set(weight, { mean: slotOf(mean), square: slotOf(square) });
    }
    this.#optimiser = new AdamW([...this.#trained.values()], model.method.wholeLayers);
  }

  async step(step: Step, tokensAtOnce: number): Promise<number> {
    try {
      scope(() => this.#addGradients(step, tokensAtOnce));
      this.#update(step);
      return download(this.#loss.tensor)[0];
    } finally {
      this.#loss.clear();
      for (const { gradient } of this.#trained.values()) gradient.clear();
      for (const { embedded } of this.#lessons.values()) for (const cell of embedded.values()) cell.clear();
    }
  }

  dispose(): void {
    const moments = [...this.#trained.values()].flatMap(({ mean, square }) => [mean, square]);
    for (const cell of [...moments, ...this.#zeros.values()]) cell.clear();
  }

  #sum(shape: Shape): Cell {
    const key = String(shape);
    if (!this.#zeros.has(key)) this.#zeros.set(key, new Cell(shape).set(zeros(shape)));
    return new Cell(shape, 'f32', this.#zeros.get(key));
  }

  #addGradients(step: Step, tokensAtOnce: number): void {
    const parts: { lookup: Lookup; indices: Int32Array; rows: Tensor }[] = [];
    for (const microBatch of this.#model.method.arrange(step.windows, tokensAtOnce, 'training')) {
      const { pass, plan, embedded } = this.#lesson(microBatch, step.seeds !== undefined);
      const facts = tokenFacts(microBatch, step.windows, step);
      pass.run(plan, microBatch, facts);
      for (const [{ lookups }, cell] of embedded) {
        const rows = cell.take();
        parts.push(...lookups.map((lookup) => ({ lookup, indices: lookedUp(facts, lookup.by, lookup.offset), rows })));
      }
    }
    // Before the tables' gradients are made, since they can take the room of the operands that this frees.
    for (const weight of this.#trained.keys()) this.#model.weights.changing(weight);
    for (const [table, own] of Map.groupBy(parts, ({ lookup }) => lookup.table)) {
      scope(() => {
        const indices = joinRows(own.map((part) => upload(part.indices)));
        const inputs = [joinRows(own.map(({ rows }) => rows)), indices, integers(table.shape[0])];
        this.#trained.get(table)?.gradient.set(run('UnsortedSegmentSum', inputs));
      });
    }
  }

  #update({ update }: Step): void {
    try {
      this.#optimiser.update(update);
    } catch (cause) {
      // Some weights may have changed, so the step must not be tried again.
      throw cause instanceof OutOfMemory ? new UserError('system', cause.message, { cause }) : cause;
    }
  }

  #lesson(extent: Extent, drops: boolean): Lesson {
    const key = `${extent.lanes} ${extent.laneLength} ${drops}`;
    if (!this.#lessons.has(key)) this.#lessons.set(key, this.#writeLesson(extent, drops));
    return this.#lessons.get(key)!;
  }

  #writeLesson(extent: Extent, drops: boolean): Lesson {
    const pass = new ForwardPass(this.#model, extent, { needing: this.#needing, drops });
    const writes = new Map<Cell, Value>();
    const addTo = (cell: Cell, term: Value): void =>
      void writes.set(cell, add(writes.get(cell) ?? cell.value(), reshape(widen(term), cell.shape)));
    const embedded: Lesson['embedded'] = new Map();

    const { loss, gradient } = spanLoss(pass, pass.logits);
    addTo(this.#loss, loss);
    pass.backward(gradient, {
      toWeights: (weights, compute) => {
        if (!weights.some((weight) => this.#trained.has(weight))) return;
        const stacked = compute();
        const parts = split(stacked, weights[0].shape.length === 1 ? 1 : 0, weights.length);
        for (const [index, weight] of weights.entries()) {
          const trained = this.#trained.get(weight);
          if (trained) addTo(trained.gradient, parts[index]);
        }
      },
      toLookups(kernel, rows) {
        const cell = new Cell(rows.shape);
        embedded.set(kernel, cell);
        writes.set(cell, rows);
      },
    });
    return { pass, plan: new Plan([...writes]), embedded };
  }
}
