import { hasFullStop } from '../domain/sentences.ts';
import { byStart } from '../domain/spans.ts';
import type { Span } from '../domain/types.ts';
import { swapParts } from './swap.ts';
import type { Change, Task } from './technique.ts';
import type { SplitText } from './text.ts';

export function swapSentences(task: Task): Change {
  const { source, spans, rules } = task;
  const blocks = blocksOf(source, [...spans, ...rules.termsIn(source.text)]);
  return swapParts(task, blocks.length, source.sentences.length, (i) =>
    standsAlone(source.slice(blocks[i])) ? blocks[i] : undefined,
  );
}

/** A stop that needs no space after it, as "。" does not. */
const UNSPACED_STOP = /(?!\p{ASCII})\p{Sentence_Terminal}\p{P}*$/u;

/** An answer or a protected term that crosses sentences binds them into one block. So does a space that is missing. */
function blocksOf(source: SplitText, binding: Span[]): Span[] {
  const blocks: Span[] = [];
  for (const { start, end } of [...source.sentences, ...binding].sort(byStart)) {
    const last = blocks.at(-1);
    const mayTouch = (): boolean => UNSPACED_STOP.test(source.text.slice(Math.max(0, start - 4), start));
    if (!last || start > last.end || (start === last.end && mayTouch())) blocks.push({ start, end });
    else last.end = Math.max(last.end, end);
  }
  return blocks;
}

/** A heading or a cut-off end would run into the next sentence elsewhere. Nor does a piece of a quotation move. */
function standsAlone(sentence: string): boolean {
  const isEven = (marks: RegExp): boolean => (sentence.match(marks)?.length ?? 0) % 2 === 0;
  return hasFullStop(sentence) && isEven(/["“”„]/g) && isEven(/[()（）]/g) && isEven(/[「」『』]/g);
}
