/** What can be said about a question and its answers. */
import type { annotationCalls, Edited } from '../../contract/annotations.ts';
import type { ParsedOf } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import { editGold, goldEntries } from '../../domain/gold-edits.ts';
import { trimSpan } from '../../domain/spans.ts';
import type { Span } from '../../domain/types.ts';
import { count, plural } from '../../present/wording.ts';
import {
  isLivingTarget,
  listTags,
  readQuestion,
  runsOfDataset,
  type AnnotatedQuestion,
} from '../../store/annotations.ts';
import type { Db } from '../../store/database.ts';
import { correctedGold, datasetScoring } from '../../store/facts.ts';
import { openSlice } from '../analysis/slices/open.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { putGold } from './gold.ts';
import { edit, editInTurns, type Editor } from './history.ts';
import { noteSlot, questionSlot, taggingSlot, acceptanceSlot } from './slots.ts';
import { ensureTag } from './tags.ts';

type Input<Name extends string> = `annotations.${Name}` extends infer Call extends keyof typeof annotationCalls
  ? ParsedOf<(typeof annotationCalls)[Call]>
  : never;

function requireQuestion(db: Db, id: number): AnnotatedQuestion {
  const question = readQuestion(db, id);
  if (!question) throw new UserError('not-found', 'That question is no longer in the workspace.');
  return question;
}

function requireTarget(db: Db, questionId: number, runId: number | null): void {
  const { datasetId } = requireQuestion(db, questionId);
  if (runId !== null && !runsOfDataset(db, datasetId).some(({ id }) => id === runId)) {
    throw new UserError('usage', "That run did not answer this question's dataset.");
  }
}

/** The span without white space at its ends. */
export function checkSpan(passage: string, span: Span): Span {
  const trimmed = span.end <= passage.length ? trimSpan(passage, span) : null;
  if (!trimmed || !passage.slice(trimmed.start, trimmed.end).isWellFormed()) {
    throw new UserError('usage', 'An answer must be some of the text of its passage.');
  }
  return trimmed;
}

function tagIdFor(editor: Editor, name: string, on: boolean | undefined): number {
  if (on !== false) return ensureTag(editor, name).id;
  const tag = listTags(editor.db).find((other) => other.name === name);
  if (!tag) throw new UserError('not-found', `There is no tag named "${name}".`);
  return tag.id;
}

export function tagQuestion(workspace: Workspace, { questionId, runId, alsoRunIds, tag, on }: Input<'tag'>): Edited {
  return edit(workspace, (editor) => {
    for (const each of [runId, ...alsoRunIds]) requireTarget(editor.db, questionId, each);
    const tagId = tagIdFor(editor, tag, on);
    const isOn = editor.turn(taggingSlot(questionId, runId, tagId), on);
    for (const other of alsoRunIds) editor.turn(taggingSlot(questionId, other, tagId), isOn);
    const target = runId === null ? 'the question' : plural(1 + alsoRunIds.length, 'answer');
    return isOn ? `Put ${tag} on ${target}` : `Take ${tag} off ${target}`;
  });
}

export function tagSlice(workspace: Workspace, { selection, runId, tag, on }: Input<'tagSlice'>): Promise<Edited> {
  return editInTurns(workspace, async ({ each }) => {
    const questionIds = openSlice(workspace, selection).questionIds();
    if (questionIds.length === 0) throw new UserError('refused', 'The slice holds no question.');
    let tagId: number | undefined;
    await each(questionIds, (editor, questionId) => {
      if (tagId === undefined || !isLivingTarget(editor.db, questionId, runId)) {
        requireTarget(editor.db, questionId, runId);
      }
      tagId ??= tagIdFor(editor, tag, on);
      editor.turn(taggingSlot(questionId, runId, tagId), on);
    });
    const targets = plural(questionIds.length, runId === null ? 'question' : 'answer');
    return () => (on ? `Put ${tag} on ${targets}` : `Take ${tag} off ${targets}`);
  });
}

export function writeNote(workspace: Workspace, { questionId, runId, text, continued }: Input<'note'>): Edited {
  const body = (editor: Editor): string => {
    requireTarget(editor.db, questionId, runId);
    return editor.turn(noteSlot(questionId, runId), text.trim() !== '', text) ? 'Write a note' : 'Remove a note';
  };
  return edit(workspace, body, { continued });
}

export function acceptAnswer(workspace: Workspace, { questionId, text, on }: Input<'accept'>): Edited {
  return edit(workspace, (editor) => {
    const scoring = datasetScoring(editor.db, requireQuestion(editor.db, questionId).datasetId);
    return editor.turn(acceptanceSlot(questionId, text, scoring), on, text) ? 'Accept an answer' : 'Withdraw a verdict';
  });
}

export function markReviewed(workspace: Workspace, { questionId, on }: Input<'review'>): Edited {
  return edit(workspace, (editor) => {
    requireQuestion(editor.db, questionId);
    return editor.turn(questionSlot('review', questionId), on) ? 'Mark as reviewed' : 'Mark as not reviewed';
  });
}

const GOLD_LABELS: Record<Input<'correct'>['edit']['action'], string> = {
  add: 'Add a gold answer',
  replace: 'Replace the gold',
  move: 'Move a gold answer',
  remove: 'Remove a gold answer',
  unanswerable: 'Mark as unanswerable',
  restore: 'Restore the imported gold',
};

export function correctGold(workspace: Workspace, { questionId, edit: change }: Input<'correct'>): Edited {
  return edit(workspace, (editor) => {
    const question = requireQuestion(editor.db, questionId);
    const { passage, imported } = question;
    const gold = correctedGold(editor.db, questionId) ?? imported;
    const scoring = datasetScoring(editor.db, question.datasetId);
    if ('entry' in change && change.entry >= goldEntries(passage, gold, scoring).length) {
      throw new UserError('not-found', 'The question has no such gold answer.');
    }
    if ('span' in change) change.span = checkSpan(passage, change.span);
    const corrected = change.action === 'restore' ? imported : editGold(passage, gold, change, scoring);
    const followed = putGold(editor, question, corrected);
    const lost = followed.filter(({ state }) => state !== corrected.state).length;
    const also = followed.length > 0 ? `, also in ${plural(followed.length, 'variant')}` : '';
    const left = lost > 0 ? ` (${count(lost)} left unlabelled: the answer is lost in the edits)` : '';
    return GOLD_LABELS[change.action] + also + left;
  });
}
