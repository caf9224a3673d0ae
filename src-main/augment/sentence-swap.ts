import { hasFullStop } from '../domain/sentences.ts';
import { mergeSpans } from '../domain/spans.ts';
import { swapParts } from './swap.ts';
import type { Change, Task } from './technique.ts';

export function swapSentences(task: Task): Change {
  const { source, spans, rules } = task;
  // An answer or a protected term that crosses sentences binds them into one block.
  const blocks = mergeSpans([...source.sentences, ...spans, ...rules.termsIn(source.text)]);
  return swapParts(task, blocks.length, source.sentences.length, (i) =>
    standsAlone(source.slice(blocks[i])) ? blocks[i] : undefined,
  );
}

/** A heading or a cut-off end would run into the next sentence elsewhere. Nor does a piece of a quotation move. */
function standsAlone(sentence: string): boolean {
  const isEven = (marks: RegExp): boolean => (sentence.match(marks)?.length ?? 0) % 2 === 0;
  return hasFullStop(sentence) && isEven(/["“”„]/g) && isEven(/[()（）]/g) && isEven(/[「」『』]/g);
}
