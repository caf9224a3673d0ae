import type { SavedSlice } from '../../contract/slices.ts';
import type { Db } from '../database.ts';

export function savedSlices(db: Db): SavedSlice[] {
  return db.prepare<[], SavedSlice>('SELECT id, name, query FROM slices ORDER BY name COLLATE NOCASE').all();
}

export function saveSlice(db: Db, name: string, query: string): SavedSlice {
  return db
    .prepare<[string, string], SavedSlice>(
      `INSERT INTO slices (name, query) VALUES (?, ?) ON CONFLICT DO UPDATE SET query = excluded.query
      RETURNING id, name, query`,
    )
    .get(name, query)!;
}

export function removeSlice(db: Db, id: number): void {
  db.prepare('DELETE FROM slices WHERE id = ?').run(id);
}
