import type { Edit } from '../contract/augment.ts';
import { byStart } from '../domain/spans.ts';
import type { Span } from '../domain/types.ts';
import { exchange } from './edits.ts';
import { draw, isDetachable, roundAtRandom, type Change, type Task } from './technique.ts';

export function swapWords(task: Task): Change {
  const { source } = task;
  return swapParts(task, source.wordCount, source.wordCount, (i) =>
    isDetachable(task, i) ? source.word(i) : undefined,
  );
}

/** Makes random pairs of differing parts change places. A swap moves two, and so counts as two edits. */
export function swapParts(
  { source, recipe, random }: Task,
  parts: number,
  units: number,
  movable: (index: number) => Span | undefined,
): Change {
  const waiting: Span[] = [];
  const pairs = draw(parts, roundAtRandom((recipe.rate * units) / 2, random), random, (i): Edit[] | undefined => {
    const part = movable(i);
    if (!part) return undefined;
    // All that wait have the same text, so a part suits any of them or none.
    if (waiting.length > 0 && source.slice(waiting[0]) !== source.slice(part)) {
      return exchange(source.text, waiting.pop()!, part);
    }
    waiting.push(part);
    return undefined;
  });
  return { edits: pairs.flat().sort(byStart), units, changed: 2 * pairs.length };
}
