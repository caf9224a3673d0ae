/** Which checkpoints an experiment lets go. Predictions and curves always stay. */
import type { ExperimentSpec } from '../../contract/experiment-file.ts';

export interface Droppable<Id> {
  id: Id;
  row: number;
  /** F1 on the set that picked it. */
  score: number;
  bytes: number;
  /** Something starts from it, or another experiment has it. */
  inUse: boolean;
}

const GIGABYTE = 1e9;

/** Drops all but the best seed of each row, then the lowest scores until the rest fits. A tie keeps the earlier. */
export function toDrop<Id>(checkpoints: Droppable<Id>[], keep: ExperimentSpec['keep']): Id[] {
  const bestFirst = checkpoints.toSorted((a, b) => b.score - a.score);
  const isBest = (checkpoint: Droppable<Id>): boolean =>
    bestFirst.find(({ row }) => row === checkpoint.row) === checkpoint;
  let used = checkpoints.reduce((sum, { bytes, inUse }) => sum + (inUse ? bytes : 0), 0);
  const free = bestFirst.filter(({ inUse }) => !inUse);
  const dropped: Id[] = [];
  for (const checkpoint of [...free.filter(isBest), ...free.filter((other) => !isBest(other))]) {
    const stays = (keep.seeds === 'all' || isBest(checkpoint)) && used + checkpoint.bytes <= keep.gigabytes * GIGABYTE;
    if (stays) used += checkpoint.bytes;
    else dropped.push(checkpoint.id);
  }
  return dropped;
}
