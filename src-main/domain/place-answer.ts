/** Finds where a file's gold answer lies in its passage, and says so when that is not where the file said. */
import type { ImportNote } from '../contract/datasets.ts';
import { offsetMap, type OffsetMap } from './offsets.ts';
import type { Span } from './types.ts';

/** An answer as a file gives it. Offsets should count code points, end exclusive. */
export interface GivenAnswer {
  text?: string;
  start?: number;
  end?: number;
  /** The format lets the text differ from the passage at these offsets, as MRQA does. */
  loose?: boolean;
}

export interface PlacedAnswer {
  text: string;
  span?: Span;
  note?: ImportNote;
}

const QUOTED_LENGTH = 60;
const LONGEST_LOOSE_SEARCH = 1000;
/** Scripts without letter case mostly have no spaces between words either, so any place is a word's edge. */
const IN_WORD = /^[\p{Lu}\p{Ll}\p{Nd}][\p{Lu}\p{Ll}\p{Nd}\p{M}]$/u;

const quote = (text: string): string =>
  `“${text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text}”`.replace(/\s+/g, ' ');
const letters = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const flagged = (text: string, message: string): PlacedAnswer => ({ text, note: { outcome: 'flagged', message } });

/** How many units a tool counts for a character, given the one after it. */
type Width = (character: string, next: string) => number;

const UNITS: [reason: string, width: Width][] = [
  ['', () => 1],
  ['in UTF-16 units', (character) => character.length],
  ['in UTF-8 bytes', (character) => (character < '\x80' ? 1 : character < '\u0800' ? 2 : character.length + 2)],
];
const LINE_ENDS: [reason: string, extra: Width][] = [
  ['', () => 0],
  ['with LF line ends', (character, next) => (character === '\r' && next === '\n' ? -1 : 0)],
  ['with CRLF line ends', (character) => (character === '\n' ? 1 : 0)],
];

/** The positions that an offset stands for under each known way of miscounting, the plainest first. */
function* readings(passage: string, offset: number): Generator<[position: number, reason: string]> {
  for (const from of new Set([0, passage.length - passage.trimStart().length])) {
    for (const [lineEnds, extra] of passage.includes('\n') ? LINE_ENDS : LINE_ENDS.slice(0, 1)) {
      for (const [unit, width] of UNITS) {
        let position = from;
        let counted = 0;
        for (const character of passage.slice(from)) {
          if (counted >= offset) break;
          position += character.length;
          counted += width(character, passage[position]) + extra(character, passage[position]);
        }
        const ways = [unit, lineEnds, from > 0 ? 'on the trimmed passage' : ''].filter(Boolean);
        if (counted === offset && ways.length > 0) yield [position, `it was counted ${ways.join(', ')}`];
      }
    }
  }
}

export class AnswerPlacer {
  readonly #passage: string;
  readonly #offsets: OffsetMap;

  constructor(passage: string) {
    this.#passage = passage;
    this.#offsets = offsetMap(passage);
  }

  place({ text, start, end, loose }: GivenAnswer): PlacedAnswer {
    if (text === undefined) return this.#fromOffsets(start ?? -1, end ?? -1);
    if (start === undefined || start < 0) return this.#search(text);
    const at = this.#offsets.toUtf16(start);
    const stated = loose && end !== undefined ? this.#span(at, this.#offsets.toUtf16(end)) : undefined;
    if (stated && letters(this.#slice(stated)) === letters(text)) return { text, span: stated };
    // A span that is not its text, and cuts a word in two, has drifted.
    const given = stated && this.#isWholeWords(stated) ? stated : undefined;
    if (this.#passage.startsWith(text, at)) return { text, span: given ?? { start: at, end: at + text.length } };
    if (given && !this.#passage.includes(text)) return { text, span: given };

    const recounted = this.#recount(text, start);
    if (recounted) return recounted;
    // A loose span that holds the text, or a part of it, is the labeller's choice of edges.
    const inSpan = given ? letters(this.#slice(given)) : '';
    const inText = letters(text);
    if (inSpan && (inSpan.includes(inText) || inText.includes(inSpan))) return { text, span: given };
    return this.#search(text, start);
  }

  #recount(text: string, start: number): PlacedAnswer | undefined {
    const passage = this.#passage;
    const at = this.#offsets.toUtf16(start);
    const rest = passage.slice(at);
    const trimmed = text.trim();
    const candidates: [number, string][] = [
      ...readings(passage, start),
      [at + rest.length - rest.trimStart().length, 'white space was trimmed from the answer or added to it'],
    ];
    if (start > 0) candidates.push([this.#offsets.toUtf16(start - 1), 'it was counted from 1']);
    const fitting = candidates.filter(([position]) => passage.startsWith(trimmed, position));
    if (fitting.length === 0 || fitting.some(([position]) => position !== fitting[0][0])) return undefined;
    const [position, reason] = fitting[0];
    return this.#repaired(text, { start: position, end: position + trimmed.length }, start, reason);
  }

  #search(text: string, start?: number): PlacedAnswer {
    const exact = this.#occurrences(text.trim());
    const spans = exact.length > 0 ? exact : this.#looseOccurrences(text.trim());
    if (spans.length === 0) {
      const where = this.#passage.includes(text.trim()) ? 'is only inside a longer word of' : 'is not in';
      return flagged(text, `${quote(text)} ${where} the passage.`);
    }
    const likeness = exact.length > 0 ? '' : 'apart from letter case, spacing or the coding of accents';
    const stated = spans.find((span) => start !== undefined && span.start === this.#offsets.toUtf16(start));
    if (spans.length > 1 && !stated) {
      const why = start === undefined ? 'no offset says which is meant' : `none of them is at ${start}`;
      return flagged(text, `${quote(text)} occurs ${spans.length} times in the passage, and ${why}.`);
    }
    if (start === undefined && !likeness) return { text, span: spans[0] };
    const reason = likeness ? `the passage has it there, ${likeness}` : 'it occurs only there';
    return this.#repaired(text, stated ?? spans[0], start, reason);
  }

  #occurrences(text: string): Span[] {
    const spans: Span[] = [];
    for (let at = this.#passage.indexOf(text); at >= 0 && text; at = this.#passage.indexOf(text, at + 1)) {
      spans.push({ start: at, end: at + text.length });
    }
    return spans.filter((span) => this.#isWholeWords(span));
  }

  #looseOccurrences(text: string): Span[] {
    if (text.length > LONGEST_LOOSE_SEARCH) return [];
    const patterns = [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])].map((form) =>
      form.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'),
    );
    return Array.from(this.#passage.matchAll(new RegExp(patterns.join('|'), 'giu')), (match) => ({
      start: match.index,
      end: match.index + match[0].length,
    })).filter((span) => this.#isWholeWords(span));
  }

  /** With no text to check against, only the edges of words can tell code points from UTF-16 units. */
  #fromOffsets(start: number, end: number): PlacedAnswer {
    const asPoints = this.#span(this.#offsets.toUtf16(start), this.#offsets.toUtf16(end));
    const asUnits = this.#span(start, end);
    if (!asUnits) return flagged('', `The offsets ${start} to ${end} are not in the passage.`);
    if (asPoints?.start === start && asPoints.end === end) return { text: this.#slice(asPoints), span: asPoints };
    const isClean = (span: Span): boolean => {
      const text = this.#slice(span);
      return this.#isWholeWords(span) && text === text.trim() && text.isWellFormed();
    };
    if (!asPoints || (isClean(asUnits) && !isClean(asPoints))) {
      return this.#repaired(this.#slice(asUnits), asUnits, start, 'it was counted in UTF-16 units');
    }
    const text = this.#slice(asPoints);
    if (isClean(asPoints) && !isClean(asUnits)) return { text, span: asPoints };
    const other = quote(this.#slice(asUnits).toWellFormed());
    return flagged(text, `The offsets mark ${quote(text)} in code points, but ${other} in UTF-16 units.`);
  }

  #repaired(text: string, span: Span, from: number | undefined, reason: string): PlacedAnswer {
    const to = this.#offsets.toCodePoint(span.start);
    const change = from === undefined || from === to ? `was placed at ${to}` : `was moved from ${from} to ${to}`;
    return { text, span, note: { outcome: 'repaired', message: `${quote(text)} ${change}: ${reason}.` } };
  }

  #span(start: number, end: number): Span | undefined {
    return start >= 0 && start < end && end <= this.#passage.length ? { start, end } : undefined;
  }

  #slice({ start, end }: Span): string {
    return this.#passage.slice(start, end);
  }

  #isWholeWords({ start, end }: Span): boolean {
    return [start, end].every((edge) => edge === 0 || !IN_WORD.test(this.#passage.slice(edge - 1, edge + 1)));
  }
}
