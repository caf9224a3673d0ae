import { join } from 'node:path';
import type { Passage, Question } from '../../domain/types.ts';
import { writeSpool } from '../../engine/spool.ts';
import { batches } from '../jobs/batches.ts';
import type { JobContext } from '../jobs/runner.ts';

export interface Spool {
  path: string;
  questions: number;
  /** Of exactly what the worker will read. */
  hash: string;
}

/** Writes the questions that `keep` wants to a file for a worker, in bounded memory. */
export async function spoolPassages(
  passages: Iterable<Passage>,
  target: { folder: string; file: string; total: number },
  job: JobContext,
  keep: (question: Question) => boolean = () => true,
): Promise<Spool> {
  const path = join(target.folder, target.file);
  let seen = 0;
  let kept = 0;
  const hash = await writeSpool(path, async (writer) => {
    for await (const batch of batches(passages, job)) {
      for (const passage of batch) {
        const questions = passage.questions.filter(keep);
        if (questions.length > 0) writer.add({ ...passage, questions });
        seen += passage.questions.length;
        kept += questions.length;
      }
      job.report({ phase: 'Reading questions', done: seen, total: Math.max(seen, target.total), unit: 'questions' });
    }
  });
  return { path, questions: kept, hash };
}
