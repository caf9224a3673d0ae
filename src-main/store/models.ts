import type { Curves, Model, ModelOrigin, TrainingSummary } from '../contract/models.ts';
import type { Db } from './database.ts';

export type StoredModel = Omit<Model, 'checkpoint'>;
type Row = Pick<Model, 'id' | 'name' | 'createdAt' | 'experiment' | 'bytes'> & { origin: string; summary: string };

const READY_MODELS = `SELECT id, name, created_at AS createdAt, experiment, bytes, origin, summary FROM models WHERE state = 'ready'`;

function toModel({ origin, summary, ...row }: Row): StoredModel {
  return { ...row, ...(JSON.parse(summary) as TrainingSummary), origin: JSON.parse(origin) as ModelOrigin };
}

export function listModels(db: Db): StoredModel[] {
  return db.prepare<[], Row>(`${READY_MODELS} ORDER BY id`).all().map(toModel);
}

export function getModel(db: Db, id: number): StoredModel | undefined {
  const row = db.prepare<[number], Row>(`${READY_MODELS} AND id = ?`).get(id);
  return row && toModel(row);
}

export function getCurves(db: Db, id: number): Curves {
  return JSON.parse(db.prepare<[number], string>('SELECT curves FROM models WHERE id = ?').pluck().get(id)!) as Curves;
}

/** What a stopped training was made from may be gone by the time that it is kept. */
export function insertModel(
  db: Db,
  model: { name: string; parentId: number | null; datasetId: number; validationId: number | null },
): number {
  const insert = db.prepare(`
    INSERT INTO models (name, origin, parent_id, dataset_id, validation_id)
    VALUES (:name, '{}', (SELECT id FROM models WHERE id = :parentId),
      (SELECT id FROM datasets WHERE id = :datasetId), (SELECT id FROM datasets WHERE id = :validationId))`);
  return Number(insert.run(model).lastInsertRowid);
}

export function describeModel(
  db: Db,
  id: number,
  { origin, summary, curves, bytes }: { origin: ModelOrigin; summary: TrainingSummary; curves: Curves; bytes: number },
): void {
  const texts = [origin, summary, curves].map((value) => JSON.stringify(value));
  db.prepare('UPDATE models SET origin = ?, summary = ?, curves = ?, bytes = ? WHERE id = ?').run(...texts, bytes, id);
}

export function markCheckpointDropped(db: Db, id: number): void {
  db.prepare('UPDATE models SET bytes = 0 WHERE id = ?').run(id);
}
