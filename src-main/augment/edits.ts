/** The core of every technique: a change is a list of edits on the original text, and spans are mapped through it. */
import type { Edit } from '../contract/augment.ts';
import type { Span } from '../domain/types.ts';

export interface Edited {
  text: string;
  spans: Span[];
}

/**
 * Applies edits that are in order and do not overlap. Each span must lie in text that is either untouched or
 * moved whole, so it keeps its characters and stays the same occurrence. Anything else is a technique's fault.
 */
export function applyEdits(original: string, edits: Edit[], spans: Span[]): Edited {
  const { text, mapped } = traceEdits(original, edits, spans);
  if (!mapped.every((span) => span !== undefined)) throw new Error('An edit would break a gold answer.');
  return { text, spans: mapped };
}

/** As `applyEdits`, for spans that the edits were not made to spare: one that they break is undefined. */
export function traceEdits(
  original: string,
  edits: Edit[],
  spans: Span[],
): { text: string; mapped: (Span | undefined)[] } {
  const mapped: (Span | undefined)[] = spans.map(() => undefined);
  let text = '';
  const copy = (from: number, to: number): void => {
    const shift = text.length - from;
    spans.forEach(({ start, end }, i) => {
      if (from <= start && end <= to) mapped[i] ??= { start: start + shift, end: end + shift };
    });
    text += original.slice(from, to);
  };

  let position = 0;
  for (const edit of edits) {
    if (edit.start < position || edit.end < edit.start) throw new Error('Edits overlap or are out of order.');
    copy(position, edit.start);
    if (edit.from === undefined) text += edit.text;
    else copy(edit.from, edit.from + edit.text.length);
    position = edit.end;
  }
  copy(position, original.length);
  return { text, mapped };
}

/** The two edits that make two parts of a text change places. */
export function exchange(text: string, a: Span, b: Span): Edit[] {
  const move = (place: Span, part: Span): Edit => ({
    start: place.start,
    end: place.end,
    text: text.slice(part.start, part.end),
    from: part.start,
  });
  return [move(a, b), move(b, a)];
}
