/**
 * Sentence boundaries. Intl.Segmenter would end a sentence at "Mr.", at an initial and at every wrapped line,
 * which would turn errors within a sentence into errors in another.
 */
import { countWhile } from './bisect.ts';
import type { Utf16Offset } from './types.ts';

/** The second kind is where paragraphs were joined without a space, as in "along.The". */
const BOUNDARY =
  /[.!?…؟।]{1,8}["'”’»)\]]*\s+|[.!?](?=[A-Z][a-z ])(?<=[a-z]{2}.)|[。！？]+[”’」』）]*\s*|\n[ \t\r]*\n\s*|\[(?:PAR|DOC|TLE)\]\s*/g;
const GOES_ON = /^[\p{Ll},;:]/u;
const UPPER_CASE = /\p{Lu}/u;
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}'’])(?:\p{L}|mrs?|ms|dr|prof|st|jr|sr|gen|col|lt|sgt|capt|gov|sen|rep|rev|mt|vs|ca|cf|fig|vol|jan|feb|aug|sept?|oct|nov|dec)$/iu;
/** These are abbreviations only before a number, as in "No. 81" and "Mar. 3". */
const BEFORE_NUMBER = /(?:^|[^\p{L}\p{N}'’])(?:nos?|pp|art|sec|ch|op|est|figs|vols|mar|apr|jun|jul)$/iu;
const LONGEST_ABBREVIATION = 4;

/** Where each sentence starts; the first at 0. */
export function sentenceStarts(text: string): Utf16Offset[] {
  const starts = [0];
  let uncased: boolean | undefined;
  for (const { index, 0: mark } of text.matchAll(BOUNDARY)) {
    const next = index + mark.length;
    if (next === text.length) break;
    if (GOES_ON.test(text[next]) && !(uncased ??= !UPPER_CASE.test(text))) continue;
    const before = text.slice(Math.max(0, index - LONGEST_ABBREVIATION - 1), index);
    const mayAbbreviate = mark[0] === '.' && (mark[1] ?? ' ') <= ' ';
    if (mayAbbreviate && (ABBREVIATION.test(before) || (/\d/.test(text[next]) && BEFORE_NUMBER.test(before)))) continue;
    starts.push(next);
  }
  return starts;
}

/** The number of the sentence that holds the offset, from 0. */
export function sentenceAt(starts: Utf16Offset[], offset: Utf16Offset): number {
  return Math.max(0, countWhile(starts.length, (sentence) => starts[sentence] <= offset) - 1);
}
