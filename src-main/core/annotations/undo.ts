import type { Travelled } from '../../contract/annotations.ts';
import { UserError } from '../../contract/errors.ts';
import { changesOf, dropStep, nextStep, setAfter, setUndone, type Step } from '../../store/annotation-history.ts';
import { openSlots, type Slot } from '../../store/annotation-slots.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { rescore } from './history.ts';
import { restoreQuestion, withdrawQuestion, type PlacedQuestion } from './written.ts';

type Direction = 'undo' | 'redo';

/** A step that can no longer be taken is forgotten, so that it does not bar the way to the others. */
async function travelQuestion(
  workspace: Workspace,
  direction: Direction,
  step: Step,
  placed: PlacedQuestion,
): Promise<void> {
  const { db } = workspace;
  try {
    if (direction === 'undo') withdrawQuestion(workspace, placed);
    else placed = await restoreQuestion(workspace, placed);
    workspace.write('annotation', () => {
      setAfter(db, step.id, JSON.stringify(placed));
      setUndone(db, step.id, direction === 'undo');
    });
  } catch (error) {
    if (error instanceof UserError) workspace.write('annotation', () => dropStep(db, step.id));
    throw error;
  }
}

export async function travel(workspace: Workspace, direction: Direction): Promise<Travelled> {
  const { db } = workspace;
  const { step, changes } = workspace.write('annotation', () => {
    const step = nextStep(db, direction);
    if (!step) throw new UserError('refused', `There is nothing to ${direction}.`);
    const changes = changesOf(db, step.id);
    if (changes[0].kind === 'question') return { step, changes };
    const slots = openSlots(db);
    if (direction === 'undo') for (const change of changes.toReversed()) slots.write(change as Slot, change.before);
    else for (const change of changes) slots.write(change as Slot, change.after);
    rescore(db, changes);
    setUndone(db, step.id, direction === 'undo');
    return { step, changes };
  });
  if (changes[0].kind === 'question') await travelQuestion(workspace, direction, step, JSON.parse(changes[0].after!));
  // A gold correction starts with its own question, and goes on to the variants.
  const shown = changes.every(({ kind }) => kind === 'gold') ? changes.slice(0, 1) : changes;
  const questionIds = [...new Set(shown.flatMap(({ questionId }) => questionId ?? []))];
  return { label: step.label, changed: changes.length, questionId: questionIds.length === 1 ? questionIds[0] : null };
}
