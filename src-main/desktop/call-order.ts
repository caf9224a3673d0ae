import { isEdit, READS_BEFORE_EDITS } from '../contract/edits.ts';

/** How long reads may follow each other before the host looks for new edits. */
const READING_MS = 10;

/** Starts an edit as it arrives, ahead of the reads that came before it and have not begun. */
export function callOrder(): (name: string, start: () => void) => void {
  const reads: (() => void)[] = [];

  function readSome(): void {
    const began = performance.now();
    do reads.shift()!();
    while (reads.length > 0 && performance.now() - began < READING_MS);
    if (reads.length > 0) setImmediate(readSome);
  }

  return (name, start) => {
    if (isEdit(name) || READS_BEFORE_EDITS.includes(name)) start();
    else if (reads.push(start) === 1) setImmediate(readSome);
  };
}
