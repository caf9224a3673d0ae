import type { Edit } from '../contract/augment.ts';
import { byStart } from '../domain/spans.ts';
import type { Span } from '../domain/types.ts';
import { draw, isDetachable, wordsWanted, type Change, type Task } from './technique.ts';
import { adjoinsLetters, isSpaceAt, type SplitText } from './text.ts';

export function deleteWords(task: Task): Change {
  const { source } = task;
  const wanted = Math.min(wordsWanted(task), source.wordCount - 1);
  const taken = new Set<number>();
  const doomed = draw(source.wordCount, wanted, task.random, (i) => {
    if (!isDetachable(task, i) || (source.isSegmented && isLastOfClause(source, i, taken))) return undefined;
    taken.add(i);
    return source.word(i);
  }).sort(byStart);

  const edits: Edit[] = [];
  for (let i = 0; i < doomed.length; i++) {
    // Neighbours go as one, so that only one gap is closed.
    const run = { ...doomed[i] };
    while (i + 1 < doomed.length && pastGap(task, run.end, 1) === doomed[i + 1].start) run.end = doomed[++i].end;
    edits.push({ ...withGap(task, run), text: '' });
  }
  return { edits, units: source.wordCount, changed: doomed.length };
}

/** Where words are not spaced, a clause is the words that touch each other. */
function isLastOfClause(source: SplitText, index: number, taken: Set<number>): boolean {
  const touchesNext = (i: number): boolean =>
    i >= 0 && i + 1 < source.wordCount && source.word(i).end === source.word(i + 1).start;
  for (let i = index; touchesNext(i); i++) if (!taken.has(i + 1)) return false;
  for (let i = index - 1; touchesNext(i); i--) if (!taken.has(i)) return false;
  return true;
}

/** Takes the spaces on one side too, unless that would join two words. */
function withGap(task: Task, { start, end }: Span): Span {
  const { text } = task.source;
  const after = pastGap(task, end, 1);
  const endsLine = after === text.length || isSpaceAt(text, after);
  if (after > end && !endsLine && !adjoinsLetters(text, start, -1)) return { start, end: after };
  return { start: adjoinsLetters(text, end, 1) ? start : pastGap(task, start, -1), end };
}

/** Steps over spaces, but not over a line break or into an answer. */
function pastGap({ source: { text }, spans }: Task, position: number, step: 1 | -1): number {
  const isGap = (i: number): boolean =>
    isSpaceAt(text, i) &&
    text[i] !== '\n' &&
    text[i] !== '\r' &&
    !spans.some(({ start, end }) => start <= i && i < end);
  while (isGap(step > 0 ? position : position - 1)) position += step;
  return position;
}
