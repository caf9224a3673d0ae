import type { NotedPassage } from '../../contract/datasets.ts';
import type { JobContext } from './runner.ts';
import { Turn, type Items } from './turns.ts';

/** Small, so that a turn can end soon after its time is up. */
const BATCH = { questions: 500, characters: 500_000 };

/** Groups passages to be read, and between groups lets other work run and the job be cancelled. */
export async function* batches<Item extends NotedPassage>(
  passages: Items<Item>,
  job: Pick<JobContext, 'signal'>,
): AsyncGenerator<Item[]> {
  const turn = new Turn(job);
  let batch: Item[] = [];
  let questions = 0;
  let characters = 0;
  for await (const passage of passages) {
    job.signal.throwIfAborted();
    batch.push(passage);
    questions += passage.questions.length;
    characters += passage.text.length;
    if (questions < BATCH.questions && characters < BATCH.characters) continue;
    yield batch;
    batch = [];
    questions = 0;
    characters = 0;
    if (turn.isOver) await turn.next();
  }
  job.signal.throwIfAborted();
  yield batch;
}
