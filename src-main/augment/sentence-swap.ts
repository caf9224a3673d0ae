import { mergeSpans } from './edits.ts';
import { swapParts } from './swap.ts';
import type { Change, Task } from './technique.ts';

/** A heading or a cut-off end stays where it is: elsewhere it would run into the next sentence. */
const FULL_STOP = /[.!?…。！？]\s?['"”’)\]]*(?:\[[^\]]*\])*\s*$/;

export function swapSentences(task: Task): Change {
  const { source, spans } = task;
  // An answer that crosses sentences binds them into one block.
  const blocks = mergeSpans([...source.sentences, ...spans]);
  return swapParts(task, blocks, source.sentences.length, (i) => FULL_STOP.test(source.slice(blocks[i]).slice(-40)));
}
