/** Short names for TensorFlow's plain operations. A number stands for a scalar of the other operand's type. */
import { keep, run, runMany, scope, Type, upload, type Tensor } from '../tensor.ts';

export const integers = (values: readonly number[]): Tensor => upload(Int32Array.from(values));
export const integer = (value: number): Tensor => upload(Int32Array.of(value), []);
export const scalar = (value: number): Tensor => upload(Float32Array.of(value), []);

export const cast = (x: Tensor, type: number): Tensor => (x.type === type ? x : run('Cast', [x], { DstT: type }));

const constants = new Map<string, Tensor>();

/** Made once, since each upload stalls a GPU. Not for values that change from step to step. */
export function constant(value: number, type: number = Type.float32): Tensor {
  const key = `${value} ${type}`;
  let tensor = constants.get(key);
  if (!tensor) constants.set(key, (tensor = keep(scope(() => cast(scalar(value), type)))));
  return tensor;
}

const binary =
  (name: string) =>
  (x: Tensor, y: Tensor | number): Tensor =>
    run(name, [x, typeof y === 'number' ? constant(y, x.type) : y]);

export const add = binary('AddV2');
export const subtract = binary('Sub');
export const multiply = binary('Mul');

export const reshape = (x: Tensor, shape: readonly number[]): Tensor => run('Reshape', [x, integers(shape)]);
export const transpose = (x: Tensor, order: readonly number[]): Tensor => run('Transpose', [x, integers(order)]);

export const sumOfRows = (x: Tensor): Tensor => run('Sum', [x, integer(0)]);
export const sumOfEachRow = (x: Tensor): Tensor => run('Sum', [x, integer(-1)], { keep_dims: true });
export const meanOfEachRow = (x: Tensor): Tensor => run('Mean', [x, integer(-1)], { keep_dims: true });

/** `transposed` has a T for each operand that is transposed. Operands of rank 3 are stacks of matrices. */
export function product(a: Tensor, b: Tensor, transposed: 'NN' | 'NT' | 'TN' = 'NN'): Tensor {
  const first = transposed === 'TN';
  const second = transposed === 'NT';
  return a.shape.length === 2
    ? run('MatMul', [a, b], { transpose_a: first, transpose_b: second })
    : run('BatchMatMulV2', [a, b], { adj_x: first, adj_y: second });
}

export function splitRows(x: Tensor, counts: readonly number[]): Tensor[] {
  if (counts.length === 1) return [x];
  return runMany('SplitV', [x, integers(counts), integer(0)], { num_split: counts.length }, counts.length);
}

export function joinRows(parts: readonly Tensor[]): Tensor {
  if (parts.length === 1) return parts[0];
  return run('ConcatV2', [...parts, integer(0)], { N: parts.length, T: parts[0].type, Tidx: Type.int32 });
}

export function addAll(terms: readonly Tensor[]): Tensor {
  return run('AddN', terms, { N: terms.length, T: terms[0].type });
}
