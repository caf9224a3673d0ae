/** The operations of a pass, in order, as kernels add them. */
import type { Abilities } from './adapters.ts';
import { tokenRecords, windowRecords } from './batch.ts';
import { alone, type Planned } from './fuse.ts';
import { scratch, tokenCount, type Count, type FloatType, type Matrix, type Records } from './matrix.ts';
import type { Elementwise } from './operation.ts';

/** The most that a batch may hold. */
export interface Capacity {
  tokens: number;
  /** A window's length: a power of two. */
  longest: number;
}

/** The three products of a dense layer. Each reads its operands in other directions. */
export type ProductForm = 'forward' | 'inputGradient' | 'weightGradient';

/** The part of a product that a workgroup computes. It changes no result: every sum is taken in the same order. */
export interface Tiling {
  rows: number;
  columns: number;
  threads: number;
}

export interface PlanSettings {
  abilities: Abilities;
  capacity: Capacity;
  /** What products read. All else is float32. */
  type: FloatType;
  tilings: Partial<Record<ProductForm, Tiling>>;
}

export class Plan {
  readonly settings: PlanSettings;
  readonly planned: Planned[] = [];
  readonly tokenCount: Count;
  readonly windowCount: Count;
  readonly longest: Count;
  /** See batch.ts. */
  readonly tokens: Records;
  readonly windows: Records;
  readonly #narrowed = new Map<Matrix, Matrix>();
  readonly #shared = new Map<string, unknown>();

  constructor(settings: PlanSettings) {
    const { tokens, longest } = settings.capacity;
    this.settings = settings;
    this.tokenCount = tokenCount(tokens);
    this.windowCount = { most: tokens, wgsl: 'call.windows', of: (batch) => batch.windows.length };
    this.longest = { most: longest, wgsl: 'call.longest', of: (batch) => batch.longest };
    this.tokens = { storage: { bytes: 16 * tokens, fill: tokenRecords }, wgslType: 'array<Token>' };
    this.windows = { storage: { bytes: 8 * tokens, fill: windowRecords }, wgslType: 'array<Window>' };
  }

  add(...items: Planned[]): void {
    this.planned.push(...items);
  }

  /** Gives the step's result. Unless `fused`, it is computed here and not where its inputs are. */
  step(step: Omit<Elementwise, 'result'>, { type = 'f32' as FloatType, fused = true } = {}): Matrix {
    const [{ rows, width }] = step.inputs;
    const whole = { ...step, result: scratch(rows, width, type) };
    this.add(...(fused ? [whole] : alone(whole)));
    return whole.result;
  }

  /** The matrix in the type that products read. */
  forProducts(matrix: Matrix): Matrix {
    if (this.settings.type === 'f32' || matrix.type === 'f16') return matrix;
    const narrowed =
      this.#narrowed.get(matrix) ??
      this.step({ name: 'narrow', inputs: [matrix], expression: (quad) => quad }, { type: 'f16' });
    this.#narrowed.set(matrix, narrowed);
    return narrowed;
  }

  /** What every layer needs, made and uploaded once. */
  shared<Value>(key: string, make: () => Value): Value {
    if (!this.#shared.has(key)) this.#shared.set(key, make());
    return this.#shared.get(key) as Value;
  }
}
