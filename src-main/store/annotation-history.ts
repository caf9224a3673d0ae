import type { Slot } from './annotation-slots.ts';
import type { Db } from './database.ts';

export interface Step {
  id: number;
  label: string;
}

export interface Change extends Omit<Slot, 'kind'> {
  /** A written question is no slot, but is undone with them. */
  kind: Slot['kind'] | 'question';
  before: string | null;
  after: string | null;
}

const STEPS_KEPT = 1000;

/** The step that undo or redo would take. One whose questions or runs have all been removed is passed over. */
export function nextStep(db: Db, direction: 'undo' | 'redo'): Step | undefined {
  const select = db.prepare<[number], Step>(`
    SELECT id, label FROM annotation_steps AS step
    WHERE undone = ? AND EXISTS (SELECT 1 FROM annotation_changes WHERE step_id = step.id)
    ORDER BY id ${direction === 'undo' ? 'DESC' : 'ASC'} LIMIT 1`);
  return select.get(Number(direction === 'redo'));
}

export function changesOf(db: Db, stepId: number): Change[] {
  const select = db.prepare<[number], Change>(`
    SELECT kind, question_id AS questionId, run_id AS runId, key, before, after
    FROM annotation_changes WHERE step_id = ? ORDER BY id`);
  return select.all(stepId);
}

/** What had been undone can no longer be redone. */
export function pushStep(db: Db, label: string, changes: Change[]): void {
  db.prepare('DELETE FROM annotation_steps WHERE undone').run();
  const stepId = Number(db.prepare('INSERT INTO annotation_steps (label) VALUES (?)').run(label).lastInsertRowid);
  const insert = db.prepare(`
    INSERT INTO annotation_changes (step_id, kind, question_id, run_id, key, before, after)
    VALUES (?, ?, ?, ?, ?, ?, ?)`);
  for (const { kind, questionId, runId, key, before, after } of changes) {
    insert.run(stepId, kind, questionId, runId, key, before, after);
  }
  db.prepare(
    'DELETE FROM annotation_steps WHERE id <= (SELECT id FROM annotation_steps ORDER BY id DESC LIMIT 1 OFFSET ?)',
  ).run(STEPS_KEPT);
}

export function setUndone(db: Db, stepId: number, undone: boolean): void {
  db.prepare('UPDATE annotation_steps SET undone = ? WHERE id = ?').run(Number(undone), stepId);
}

/** For a step of one change. */
export function setAfter(db: Db, stepId: number, after: string): void {
  db.prepare('UPDATE annotation_changes SET after = ? WHERE step_id = ?').run(after, stepId);
}

export function dropStep(db: Db, stepId: number): void {
  db.prepare('DELETE FROM annotation_steps WHERE id = ?').run(stepId);
}
