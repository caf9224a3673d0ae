/** Every change of an annotation goes through here: one transaction, one step to undo, and scores and counts kept true. */
import type { Edited } from '../../contract/annotations.ts';
import { changesOf, dropStep, nextStep, pushStep, type Change } from '../../store/annotation-history.ts';
import { openSlots, type Slot } from '../../store/annotation-slots.ts';
import type { Db } from '../../store/database.ts';
import { datasetsOf, recountDataset } from '../../store/dataset-counts.ts';
import { rescoreQuestion } from '../datasets/facts.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Editor {
  db: Db;
  get(slot: Slot): string | null;
  set(slot: Slot, value: string | null): void;
  /** Sets or clears the slot, or toggles it when `on` is not given. Says which it did. */
  turn(slot: Slot, on: boolean | undefined, value?: string): boolean;
}

export function rescore(db: Db, changes: Change[]): void {
  const scored = changes.filter(({ kind }) => kind === 'gold' || kind === 'verdict');
  for (const questionId of new Set(scored.map((change) => change.questionId!))) rescoreQuestion(db, questionId);
  const corrected = changes.flatMap(({ kind, questionId }) => (kind === 'gold' ? questionId! : []));
  for (const datasetId of datasetsOf(db, corrected)) recountDataset(db, datasetId);
}

/** When the last step changed only the same slot, takes that step's place and its earlier value. */
function joinLastStep(db: Db, change: Change): void {
  const last = nextStep(db, 'undo');
  const [earlier, ...others] = last ? changesOf(db, last.id) : [];
  const parts = ['kind', 'questionId', 'runId', 'key'] as const;
  if (!last || others.length > 0 || parts.some((part) => earlier[part] !== change[part])) return;
  change.before = earlier.before;
  dropStep(db, last.id);
}

/** `body` makes the changes and gives the step's label. Labels name no run, since blind review shows them. */
export function edit(workspace: Workspace, body: (editor: Editor) => string, { continued = false } = {}): Edited {
  const { db } = workspace;
  return workspace.write('annotation', () => {
    const slots = openSlots(db);
    const changes: Change[] = [];
    const set: Editor['set'] = (slot, after) => {
      const before = slots.read(slot);
      if (before === after) return;
      slots.write(slot, after);
      changes.push({ ...slot, before, after });
    };
    const turn: Editor['turn'] = (slot, on = slots.read(slot) === null, value = '') => {
      set(slot, on ? value : null);
      return on;
    };
    const label = body({ db, get: slots.read, set, turn });
    if (continued && changes.length === 1) joinLastStep(db, changes[0]);
    if (changes.length > 0) pushStep(db, label, changes);
    rescore(db, changes);
    return { label, changed: changes.length };
  });
}
