/** The passages of formats 1 and 2, which wait with their questions to be put into the full-text index again. */
import type { Db } from './database.ts';
import { indexPassageWords, indexQuestionWords, storedQuestion } from './facts.ts';
import { interimTransaction } from './interim.ts';
import { prepared } from './statements.ts';

const PASSAGES_AT_ONCE = 500;

/** It goes on after a kill, and several processes may share the work. */
export function indexOldPassages(db: Db): void {
  const waiting = db
    .prepare<[], number>(`SELECT id FROM unindexed_passages ORDER BY id LIMIT ${PASSAGES_AT_ONCE}`)
    .pluck();
  const questionsOf = db.prepare<[number], number>('SELECT id FROM questions WHERE passage_id = ? ORDER BY id').pluck();
  while (waiting.get() !== undefined) {
    interimTransaction(db, () => {
      const ids = waiting.all();
      const questionIds = ids.flatMap((id) => questionsOf.all(id)).sort((a, b) => a - b);
      for (const id of ids) indexPassageWords(db, id);
      for (const id of questionIds) indexQuestionWords(db, storedQuestion(db, id)!);
      prepared(db, 'DELETE FROM unindexed_passages WHERE id <= ?').run(ids.at(-1) ?? 0);
    });
  }
}
