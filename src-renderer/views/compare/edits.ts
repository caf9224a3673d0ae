/** The edits that keys and buttons share. Each reads the desk when its turn comes. */
import { call, type Input } from '../../api/index.ts';
import type { Desk } from './desk.svelte.ts';

type GoldEdit = Input<'annotations.correct'>['edit'];

export function toggleTag(desk: Desk, tag: string): void {
  desk.act(({ id }) => {
    const alsoRunIds = desk.tagsAlike ? desk.alike.map(({ runId }) => runId) : [];
    return call('annotations.tag', { questionId: id, runId: desk.runId, alsoRunIds, tag });
  });
}

export function toggleAccepted(desk: Desk, runId?: number): void {
  desk.act(async ({ id }) => {
    const only = desk.groups.length === 1 ? desk.answers[0] : undefined;
    const answer = desk.answers.find((each) => each.runId === runId) ?? desk.answer ?? only;
    if (!answer) return 'Choose an answer first, with ← and →';
    if (answer.missing) return 'This run has no prediction to accept';
    return call('annotations.accept', { questionId: id, text: answer.text });
  });
}

export function withdrawVerdict(desk: Desk, text: string): void {
  desk.act(({ id }) => call('annotations.accept', { questionId: id, text, on: false }));
}

export function toggleReviewed(desk: Desk): void {
  desk.act(({ id }) => call('annotations.review', { questionId: id }));
}

export function finishReview(desk: Desk): void {
  desk.act(({ id }) => call('annotations.review', { questionId: id, on: true }));
  desk.nextToReview();
}

/** A span comes from the selection in the passage, else from the chosen answer. */
export function correctGold(desk: Desk, action: GoldEdit['action'], chosenEntry?: number): void {
  desk.act(async ({ id }) => {
    const span = desk.picked ?? desk.answer?.span;
    const entry = chosenEntry ?? desk.target.entry ?? (desk.golds.length === 1 ? 0 : undefined);
    if (!span && ['add', 'replace', 'move'].includes(action)) {
      return 'Select text in the passage (S or F), or choose an answer, first';
    }
    if (entry === undefined && ['move', 'remove'].includes(action)) {
      return 'Choose a gold answer first, with ← and →';
    }
    const edited = await call('annotations.correct', { questionId: id, edit: { action, span, entry } as GoldEdit });
    desk.pick(null);
    return edited;
  });
}
