import type { Gold } from './explain.ts';
import { distinctSpans } from './gold.ts';
import { normalizeAnswer } from './metrics.ts';
import type { Scoring, Span } from './types.ts';

/** One gold answer as the user sees it. An accepted text that was never located has no span. */
export interface GoldEntry {
  text: string;
  span: Span | null;
}

/** `entry` counts in the order of `goldEntries`. */
export type GoldEdit =
  | { action: 'add'; span: Span }
  | { action: 'replace'; span: Span }
  | { action: 'move'; entry: number; span: Span }
  | { action: 'remove'; entry: number }
  | { action: 'unanswerable' };

export function goldEntries(passage: string, { answers, spans }: Gold, scoring: Scoring): GoldEntry[] {
  const located = distinctSpans(spans).map((span) => ({ text: passage.slice(span.start, span.end), span }));
  const shown = new Set(located.map(({ text }) => normalizeAnswer(text, scoring)));
  const others = [...new Set(answers)].filter((text) => !shown.has(normalizeAnswer(text, scoring)));
  return [...located, ...others.map((text) => ({ text, span: null }))];
}

/** Removing the last answer leaves the question unlabelled: only the user can say that it is unanswerable. */
export function editGold(passage: string, gold: Gold, edit: GoldEdit, scoring: Scoring): Gold {
  if (edit.action === 'unanswerable') return { state: 'unanswerable', answers: [], spans: [] };
  const entries = edit.action === 'replace' ? [] : goldEntries(passage, gold, scoring);
  const added = 'span' in edit ? [{ text: passage.slice(edit.span.start, edit.span.end), span: edit.span }] : [];
  const removed = entries.splice('entry' in edit ? edit.entry : entries.length, 1, ...added);

  const kept = new Set(entries.map(({ text }) => normalizeAnswer(text, scoring)));
  const answers = gold.answers.filter((text) => edit.action !== 'replace' && kept.has(normalizeAnswer(text, scoring)));
  const texts = added.map(({ text }) => text);
  // Exports and training pair the first answer with the first span.
  if (removed.length > 0 && entries[0] === added[0]) answers.unshift(...texts);
  else answers.push(...texts);
  if (answers.length === 0) answers.push(...entries.map(({ text }) => text));
  return {
    state: entries.length > 0 ? 'answered' : 'unlabelled',
    answers: [...new Set(answers)],
    spans: distinctSpans(entries.flatMap(({ span }) => span ?? [])),
  };
}

export function sameGold(a: Gold, b: Gold): boolean {
  const print = ({ state, answers, spans }: Gold): string =>
    JSON.stringify([state, [...new Set(answers)], distinctSpans(spans).map(({ start, end }) => [start, end])]);
  return print(a) === print(b);
}
