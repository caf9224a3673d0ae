/** Weights and optimiser moments: float32 variables on the device, changed in place. */
import type { StoredTensor } from '../files/safetensors.ts';
import { cast } from './kernels/math.ts';
import { download, keep, release, run, runMany, scope, Type, upload, type Tensor } from './tensor.ts';

/** TensorFlow's name for a variable that has none, and is freed with its handle. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

export class Variable implements StoredTensor {
  readonly shape: readonly number[];
  readonly #handle: Tensor;
  readonly #views = new Map<number, Tensor>();

  constructor(shape: readonly number[]) {
    this.shape = shape;
    this.#handle = keep(run('VarHandleOp', [], { dtype: Type.float32, shape, shared_name: ANONYMOUS }));
  }

  /** The value in this type, converted once and valid until the next change. */
  as(type: number): Tensor {
    let view = this.#views.get(type);
    if (!view) {
      view = keep(scope(() => cast(run('ReadVariableOp', [this.#handle], { dtype: Type.float32 }), type)));
      this.#views.set(type, view);
    }
    return view;
  }

  /** The handle for an operation that changes the value. TensorFlow would copy a value that is still viewed. */
  forUpdate(): Tensor {
    release(...this.#views.values());
    this.#views.clear();
    return this.#handle;
  }

  assign(value: Tensor): void {
    runMany('AssignVariableOp', [this.forUpdate(), value], { dtype: Type.float32 }, 0);
  }

  write(values: Float32Array): void {
    scope(() => this.assign(upload(values, this.shape)));
  }

  read(): Float32Array {
    return download(this.as(Type.float32));
  }

  dispose(): void {
    release(this.forUpdate());
  }
}

/** By the names that transformers gives them. */
export type Weights = ReadonlyMap<string, Variable>;

export interface Affine {
  weight: Variable;
  bias: Variable;
}

export function weightNamed(weights: Weights, name: string): Variable {
  const weight = weights.get(name);
  if (!weight) throw new Error(`The network has no weight ${name}`);
  return weight;
}
