/** The answers that formats 1 and 2 stored without `contains` and token recall. */
import type { Containment } from '../domain/containment.ts';
import type { Gold } from '../domain/explain.ts';
import { answerId, ofRunSql } from './answers.ts';
import type { Db } from './database.ts';
import { prepared } from './statements.ts';

export const nextRunWithoutRecall = (db: Db): { id: number; datasetId: number } | undefined =>
  db
    .prepare<[], { id: number; datasetId: number }>(
      'SELECT id, dataset_id AS datasetId FROM runs_without_recall JOIN runs ON id = run_id LIMIT 1',
    )
    .get();

export function markRecallKnown(db: Db, runId: number): void {
  db.prepare('DELETE FROM runs_without_recall WHERE run_id = ?').run(runId);
}

const GOLDS = {
  imported: { prefix: '', table: 'questions', id: 'id' },
  corrected: { prefix: 'corrected_', table: 'gold_corrections', id: 'question_id' },
};

/** Measures the run's answers that are partly right, against both golds. */
export function fillContainment(
  db: Db,
  runId: number,
  measure: (text: string, gold: Pick<Gold, 'state' | 'answers'>) => Containment,
): void {
  for (const { prefix, table, id } of Object.values(GOLDS)) {
    const select = db.prepare<[], [questionId: number, text: string, state: Gold['state'], answers: string]>(
      `SELECT g.${id}, a.text, g.state, g.answers FROM answers a CROSS JOIN ${table} g ON g.${id} = a.id & 0xffffffff
      WHERE ${ofRunSql('a.id', runId)} AND ${prefix}em = 0 AND ${prefix}f1 > 0`,
    );
    const update = `UPDATE answers SET ${prefix}contains = ?, ${prefix}recall = ? WHERE id = ${answerId('?', '?')}`;
    for (const [questionId, text, state, answers] of select.raw().all()) {
      const { contains, recall } = measure(text, { state, answers: JSON.parse(answers) });
      prepared(db, update).run(contains, recall, runId, questionId);
    }
  }
}
