/** What format 1 recorded of an item, in the trash or not, for working out its lineage. */
import type { DatasetOrigin } from '../../contract/datasets.ts';
import type { ItemKind } from '../../contract/define.ts';
import type { Curves, ModelOrigin } from '../../contract/models.ts';
import type { RunOrigin } from '../../contract/runs.ts';
import type { Db } from '../database.ts';

export interface Untraced {
  position: number;
  kind: ItemKind;
  id: number;
}

export const nextUntraced = (db: Db): Untraced | undefined =>
  db.prepare<[], Untraced>('SELECT position, kind, id FROM untraced ORDER BY position LIMIT 1').get();

export function markTraced(db: Db, { position }: Untraced): void {
  db.prepare('DELETE FROM untraced WHERE position = ?').run(position);
}

function record<Row>(db: Db, table: string, json: string, id: number): Row | undefined {
  const text = db.prepare<[number], string>(`SELECT ${json} FROM ${table} WHERE id = ?`).pluck().get(id);
  return text === undefined ? undefined : JSON.parse(text);
}

export const datasetRecord = (db: Db, id: number): DatasetOrigin | undefined => record(db, 'datasets', 'origin', id);

export const modelRecord = (db: Db, id: number): { origin: ModelOrigin; curves: Curves } | undefined =>
  record(db, 'models', `json_object('origin', json(origin), 'curves', json(curves))`, id);

/** `pickedOn` holds the fingerprints of the sets that picked a checkpoint behind the run. */
export const runRecord = (
  db: Db,
  id: number,
): { datasetId: number; fingerprint: string; origin: RunOrigin & { pickedOn?: string[] } } | undefined =>
  record(
    db,
    'runs',
    `json_object('datasetId', dataset_id, 'origin', json(origin),
      'fingerprint', (SELECT fingerprint FROM datasets WHERE id = dataset_id))`,
    id,
  );

/** The dataset itself or, once it is gone for good, another with the same contents. */
export const datasetLike = (db: Db, { id, fingerprint }: { id: number; fingerprint: string }): number | undefined =>
  db
    .prepare<[string, number], number>(
      `SELECT id FROM datasets WHERE fingerprint = ? AND state != 'building' ORDER BY id != ?`,
    )
    .pluck()
    .get(fingerprint, id);

/** The training questions that format 1's leak check found: those that a held-out set has to the letter. */
export function copiesIn(db: Db, trainingId: number, heldOutId: number): Set<number> {
  const select = db.prepare<{ trainingId: number; heldOutId: number }, number>(`
    SELECT tq.id FROM passages h CROSS JOIN passages t INDEXED BY passages_by_digest
      ON h.dataset_id = :heldOutId AND t.dataset_id = :trainingId AND t.digest = h.digest AND t.text = h.text
    CROSS JOIN questions hq ON hq.passage_id = h.id CROSS JOIN questions tq ON tq.passage_id = t.id AND tq.text = hq.text`);
  return new Set(select.pluck().all({ trainingId, heldOutId }));
}

/** Questions without a gold, as imported and as corrected. */
export function unlabelledIn(db: Db, datasetId: number): Set<number> {
  const select = db.prepare<[number], number>(`
    SELECT id FROM questions WHERE dataset_id = ? AND state = 'unlabelled'
      AND id NOT IN (SELECT question_id FROM gold_corrections)`);
  return new Set(select.pluck().all(datasetId));
}
