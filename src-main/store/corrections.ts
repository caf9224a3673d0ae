import type { Gold } from '../domain/explain.ts';
import type { Db } from './database.ts';

/** A dataset's corrected golds, by question key. */
export function readCorrections(db: Db, datasetId: number): Map<string, Gold> {
  const select = db.prepare<[number], [string, string]>(`
    SELECT q.key, json_object('state', c.state, 'answers', json(c.answers), 'spans', json(c.spans))
    FROM gold_corrections AS c CROSS JOIN questions AS q ON q.id = c.question_id
    WHERE q.dataset_id = ? ORDER BY q.id`);
  const rows = select.raw().all(datasetId);
  return new Map(rows.map(([key, gold]) => [key, JSON.parse(gold)]));
}
