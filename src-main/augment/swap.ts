import type { Edit } from '../contract/augment.ts';
import type { Span } from '../qa/types.ts';
import { byStart, exchange } from './edits.ts';
import { draw, isDetachable, roundAtRandom, type Change, type Task } from './technique.ts';

export function swapWords(task: Task): Change {
  const { words } = task.source;
  return swapParts(task, words, words.length, (i) => isDetachable(task, i));
}

/** Makes random pairs of differing parts change places. A swap moves two, and so counts as two edits. */
export function swapParts(
  { source, recipe, random }: Task,
  parts: Span[],
  units: number,
  mayMove: (index: number) => boolean,
): Change {
  const waiting: Span[] = [];
  const pairs = draw(
    parts.length,
    roundAtRandom((recipe.rate * units) / 2, random),
    random,
    (i): Edit[] | undefined => {
      if (!mayMove(i)) return undefined;
      // All that wait have the same text, so a part suits any of them or none.
      if (waiting.length > 0 && source.slice(waiting[0]) !== source.slice(parts[i])) {
        return exchange(source.text, waiting.pop()!, parts[i]);
      }
      waiting.push(parts[i]);
      return undefined;
    },
  );
  return { edits: pairs.flat().sort(byStart), units, changed: 2 * pairs.length };
}
