import { normalizeAnswer } from '../../domain/metrics.ts';
import type { Scoring } from '../../domain/types.ts';
import type { Slot } from '../../store/annotation-slots.ts';

export const taggingSlot = (questionId: number, runId: number | null, tagId: number): Slot => ({
  kind: 'tagging',
  questionId,
  runId,
  key: String(tagId),
});

export const noteSlot = (questionId: number, runId: number | null): Slot => ({
  kind: 'note',
  questionId,
  runId,
  key: '',
});

export const acceptanceSlot = (questionId: number, answer: string, scoring: Scoring): Slot => ({
  kind: 'verdict',
  questionId,
  runId: null,
  key: normalizeAnswer(answer, scoring),
});

export const questionSlot = (kind: 'gold' | 'review', questionId: number): Slot => ({
  kind,
  questionId,
  runId: null,
  key: '',
});

export const tagSlot = (id: number): Slot => ({ kind: 'tag', questionId: null, runId: null, key: String(id) });
