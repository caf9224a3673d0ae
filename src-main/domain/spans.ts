import type { Span } from './types.ts';

export const byStart = (a: Span, b: Span): number => a.start - b.start;

/** Joins spans that overlap or touch. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted(byStart)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

export const touches = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;
