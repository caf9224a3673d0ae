import { run, upload } from '../tensor.ts';
import { integer } from './math.ts';
import type { Pass, Rows } from './pass.ts';

export function withoutPadding(pass: Pass, x: Rows): Rows {
  let offset = 0;
  const tokenRows = pass.windows.flatMap(({ tokens, rows }) => {
    const first = offset;
    offset += rows;
    return Array.from({ length: tokens }, (_, token) => first + token);
  });
  const indices = upload(Int32Array.from(tokenRows));
  const value = run('GatherV2', [x.value, indices, integer(0)]);
  if (!x.tracked) return { value, tracked: false };
  return pass.record(value, (gradient) => {
    pass.sendBack(x, run('UnsortedSegmentSum', [gradient, indices, integer(x.value.shape[0])]));
  });
}
