import type { ItemKind } from '../contract/define.ts';
import type { Db } from './database.ts';

export function reserveName(db: Db, jobId: number, kind: ItemKind, name: string): void {
  db.prepare('INSERT OR IGNORE INTO reserved_names VALUES (?, ?, ?)').run(jobId, kind, name);
}

export function releaseNames(db: Db, jobId: number): void {
  db.prepare('DELETE FROM reserved_names WHERE job_id = ?').run(jobId);
}

export function releaseName(db: Db, kind: ItemKind, name: string): void {
  db.prepare('DELETE FROM reserved_names WHERE kind = ? AND name = ?').run(kind, name);
}

/** The unfinished job that will give this name, unless it is the one that asks. */
export function jobReserving(
  db: Db,
  kind: ItemKind,
  name: string,
  asking: number | undefined,
): { id: number; title: string; state: string } | undefined {
  return db
    .prepare<unknown[], { id: number; title: string; state: string }>(
      `SELECT j.id, j.title, j.state FROM reserved_names r JOIN jobs j ON j.id = r.job_id
      WHERE r.kind = ? AND r.name = ? AND j.id IS NOT ? AND j.state IN ('queued', 'running', 'paused')`,
    )
    .get(kind, name, asking ?? null);
}
