import { setImmediate } from 'node:timers/promises';
import type { NotedPassage } from '../../contract/datasets.ts';
import type { JobContext } from './runner.ts';

/** A batch is one transaction, and the longest stretch for which the core answers no call. */
const BATCH = { questions: 4000, characters: 4e6 };

/** Groups passages, and between groups lets other work run and the job be cancelled. */
export async function* batches<Item extends NotedPassage>(
  passages: Iterable<Item> | AsyncIterable<Item>,
  { signal }: Pick<JobContext, 'signal'>,
  mostGrowth = 1,
): AsyncGenerator<Item[]> {
  let growth = 1;
  let batch: Item[] = [];
  let questions = 0;
  let characters = 0;
  for await (const passage of passages) {
    signal.throwIfAborted();
    batch.push(passage);
    questions += passage.questions.length;
    characters += passage.text.length;
    if (questions < BATCH.questions * growth && characters < BATCH.characters * growth) continue;
    growth = Math.min(growth * 1.1, mostGrowth);
    yield batch;
    batch = [];
    questions = 0;
    characters = 0;
    await setImmediate();
  }
  signal.throwIfAborted();
  yield batch;
}
