/** A mask depends on its window's seed and its place in the network alone, not on how the batch is split. */
import { seededRandom } from '../../../domain/random.ts';
import { elementCount } from '../../files/safetensors.ts';
import { run, scope, Type, type Tensor } from '../tensor.ts';
import { constant, integers, joinRows, multiply, reshape } from './math.ts';
import { untracked, type Pass, type Rows } from './pass.ts';

export interface DropoutSite {
  name: string;
  rate: number;
}

/** True where a value is kept; undefined when nothing is dropped. */
export function dropoutMask(
  pass: Pass,
  site: DropoutSite,
  window: number,
  shape: readonly number[],
): Tensor | undefined {
  const seeds = pass.training?.dropoutSeeds;
  if (!seeds || site.rate === 0) return undefined;
  const random = seededRandom(seeds[window], site.name);
  return scope(() => {
    // Random bits are the cost here, and 16 per value give the rate to within 1e-5.
    const inputs = [integers([elementCount(shape) / 4]), integers([random() * 2 ** 32, random() * 2 ** 32])];
    const bits = run('StatelessRandomUniformFullInt', inputs, { dtype: Type.int64 });
    const draws = reshape(run('Bitcast', [bits], { type: Type.int16 }), shape);
    return run('GreaterEqual', [draws, constant(Math.floor(site.rate * 2 ** 16) - 2 ** 15, Type.int16)]);
  });
}

/** Serves both ways: a gradient is masked and scaled as its value was. */
export function applyMask(x: Tensor, mask: Tensor | undefined, site: DropoutSite): Tensor {
  if (!mask) return x;
  return scope(() => run('SelectV2', [mask, multiply(x, 1 / (1 - site.rate)), constant(0, x.type)]));
}

export function dropout(pass: Pass, x: Rows, site: DropoutSite): Rows {
  const mask = scope(() => {
    const masks = pass.windows.flatMap(({ rows }, i) => dropoutMask(pass, site, i, [rows, x.value.shape[1]]) ?? []);
    return masks.length > 0 ? joinRows(masks) : undefined;
  });
  if (!mask) return x;
  const value = applyMask(x.value, mask, site);
  if (!x.tracked) return untracked(value);
  return pass.record(value, (gradient) => pass.sendBack(x, applyMask(gradient, mask, site)));
}
