import type { Run, RunCounts, RunOrigin } from '../contract/runs.ts';
import { answerId } from './answers.ts';
import { transaction, type Db } from './database.ts';
import { insertMembers } from './lineage/runs.ts';

export interface NewRun {
  name: string;
  datasetId: number;
  modelId?: number | null;
  origin: RunOrigin;
}

export function insertRun(db: Db, { name, datasetId, modelId, origin }: NewRun): number {
  const insert = db.prepare('INSERT INTO runs (name, dataset_id, model_id, origin) VALUES (?, ?, ?, ?)');
  const id = Number(insert.run(name, datasetId, modelId ?? null, JSON.stringify(origin)).lastInsertRowid);
  if (origin.kind === 'vote')
    insertMembers(
      db,
      id,
      'run',
      origin.runs.map((run) => run.id),
    );
  if (origin.kind === 'predicted')
    insertMembers(
      db,
      id,
      'model',
      origin.models.flatMap((source) => (source.kind === 'workspace' ? source.id : [])),
    );
  return id;
}

export function summarizeRun(db: Db, id: number, { answered, missing, unknown }: RunCounts): void {
  const answers = `answers WHERE id >= ${answerId(id, '0')} AND id < ${answerId(id + 1, '0')}`;
  // Read first, so that the database is not held for a whole scan.
  const [em, f1] = db.prepare<[], (number | null)[]>(`SELECT avg(em), avg(f1) FROM ${answers}`).raw().get()!;
  const update = db.prepare('UPDATE runs SET answered = ?, missing = ?, unknown = ?, em = ?, f1 = ? WHERE id = ?');
  transaction(db, () => update.run(answered, missing, unknown, em, f1, id));
}

/** Ready runs, oldest first. */
export function listRuns(db: Db, filter: { id?: number; datasetId?: number } = {}): Run[] {
  return db
    .prepare<object, Omit<Run, 'origin'> & { origin: string }>(
      `SELECT r.id, r.name, r.dataset_id AS datasetId, d.name AS dataset, m.id AS modelId, m.name AS model,
        r.created_at AS createdAt, r.origin, r.answered, r.missing, r.unknown, 100 * r.em AS em, 100 * r.f1 AS f1,
        r.experiment, r.trained_on AS trainedOn, r.checkpoints_tried AS checkpointsTried
      FROM runs r JOIN datasets d ON d.id = r.dataset_id AND d.state = 'ready'
      LEFT JOIN models m ON m.id = r.model_id AND m.state = 'ready'
      WHERE r.state = 'ready' AND (r.owner IS NULL OR :id IS NOT NULL OR d.owner IS NOT NULL)
        AND r.id = ifnull(:id, r.id) AND d.id = ifnull(:datasetId, d.id) ORDER BY r.id`,
    )
    .all({ id: filter.id ?? null, datasetId: filter.datasetId ?? null })
    .map((row) => ({ ...row, origin: JSON.parse(row.origin) }));
}
