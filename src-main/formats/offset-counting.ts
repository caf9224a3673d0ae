/** How a file counts offsets that come without a text to check them by. Only the edges of words can tell. */
import { AnswerPlacer } from '../domain/place-answer.ts';
import { remember } from '../domain/remember.ts';
import type { Source } from './source.ts';

export interface BareSpan {
  passage: string;
  start: number;
  end: number;
}

/** What to add to a file's offsets. */
export interface Counting {
  start: number;
  end: number;
  /** Unless they are right as they are. */
  reason?: string;
}

const COUNTINGS: Counting[] = [
  { start: 0, end: 0 },
  { start: 0, end: 1, reason: "The file's ends are inclusive." },
  { start: -1, end: 0, reason: "The file's offsets count from 1, and its ends are inclusive." },
  { start: -1, end: -1, reason: "The file's offsets count from 1." },
];
export const SPANS_SAMPLED = 200;
/** Fewer spans than this may all cut a word on purpose. */
const SPANS_TO_REFUSE = 3;

/** The counting under which most of the file's first spans are whole words. Word numbers fit none, and are refused. */
export function countingOf(spans: BareSpan[], source: Source): Counting {
  const placerOf = remember((passage: string) => new AnswerPlacer(passage));
  const fits = COUNTINGS.map(
    (shift) =>
      spans.filter(({ passage, start, end }) => placerOf(passage).marksWords(start + shift.start, end + shift.end))
        .length,
  );
  const most = Math.max(...fits);
  if (most * 2 > spans.length) return COUNTINGS[fits.indexOf(most)];
  if (spans.length < SPANS_TO_REFUSE) return COUNTINGS[0];
  throw source.error(
    "has offsets that mostly cut words or lie outside their passages, so they cannot be counting characters. Choose a column with the answers' text, or leave the offsets out, in the import dialog or with --columns",
  );
}
