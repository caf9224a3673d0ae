import { join } from 'node:path';
import type { Passage } from '../domain/types.ts';
import { readSpool } from './spool.ts';
import { Tokenizer } from './tokenizer.ts';
import type { TrainingTask } from './train.ts';
import { encodeTrainingSet } from './training-set.ts';

/** The windows that an epoch of this training would have. It loads no weights. */
export async function countWindows({
  start,
  settings,
  data,
  scratch,
}: Pick<TrainingTask, 'start' | 'settings' | 'data' | 'scratch'>): Promise<number> {
  const passages = readSpool<Passage>(data.path);
  const tokenizer = await Tokenizer.load(start);
  const { positions } = await encodeTrainingSet(
    passages,
    tokenizer,
    settings,
    join(scratch, 'windows'),
    async () => {},
  );
  return positions.length;
}
