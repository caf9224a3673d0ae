import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { Source } from '../source.ts';

/** Decoding that takes longer than this has met damage. Sound data is decoded many times as fast. */
const PATIENCE_SECONDS = 15;
const BYTES_PER_SECOND = 500_000;

/** Waits for a thread to decode `size` bytes of the source. The caller ends the thread, whatever comes of it. */
export async function threadReply<Reply>(thread: Worker, source: Source, size: number): Promise<Reply> {
  const overdue = AbortSignal.timeout(Math.ceil(1000 * (PATIENCE_SECONDS + Math.max(0, size) / BYTES_PER_SECOND)));
  const signal = AbortSignal.any([overdue, source.signal ?? overdue]);
  try {
    const [reply] = (await once(thread, 'message', { signal })) as [Reply];
    return reply;
  } catch (error) {
    throw overdue.aborted ? new Error('its data has no end') : error;
  }
}
