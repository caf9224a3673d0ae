/** The passages of formats 1 and 2, which were indexed and measured by an earlier notion of word and sentence. */
import type { Explanation } from '../domain/explain.ts';
import type { GoldProperties } from '../domain/properties.ts';
import { answerId } from './answers.ts';
import type { Db } from './database.ts';
import { prepared } from './statements.ts';

const PASSAGES_AT_ONCE = 200;

const FIRST_WAITING = `SELECT id FROM unindexed_passages ORDER BY id LIMIT ${PASSAGES_AT_ONCE}`;

export const hasOldPassages = (db: Db): boolean => prepared(db, FIRST_WAITING).get() !== undefined;

/** Takes some off the list, so call it in the transaction that completes them. The ids rise. */
export function takeOldPassages(db: Db): { passageIds: number[]; questionIds: number[] } {
  const idsOf = (sql: string): number[] => prepared<[], number>(db, sql).pluck().all();
  const passageIds = idsOf(`SELECT id FROM (${FIRST_WAITING}) ORDER BY id`);
  const questionIds = idsOf(`SELECT id FROM questions WHERE passage_id IN (${FIRST_WAITING}) ORDER BY id`);
  prepared(db, `DELETE FROM unindexed_passages WHERE id IN (${FIRST_WAITING})`).run();
  return { passageIds, questionIds };
}

export function renewGoldFacts(db: Db, questionId: number, { overlap, unreachable, ceiling }: GoldProperties): void {
  const update = prepared(db, 'UPDATE question_facts SET overlap = ?, unreachable = ?, ceiling = ? WHERE id = ?');
  update.run(overlap, unreachable, ceiling, questionId);
}

/** Leaves its scores as they are. */
export function renewKind(db: Db, runId: number, questionId: number, { kind, place, occurrences }: Explanation): void {
  const { start = null, end = null, firstSentence = null, lastSentence = null } = place ?? {};
  prepared(
    db,
    `UPDATE answers SET kind = ?, span_start = ?, span_end = ?, first_sentence = ?, last_sentence = ?, occurrences = ?
    WHERE id = ${answerId('?', '?')}`,
  ).run(kind, start, end, firstSentence, lastSentence, occurrences, runId, questionId);
}
