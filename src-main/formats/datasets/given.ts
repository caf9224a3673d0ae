/** Questions as files give them, before their answers are placed. */
import { z } from 'zod';
import type { GivenAnswer } from '../../domain/place-answer.ts';
import { SCORING_NAMES } from '../../domain/scoring.ts';
import type { RawFields, Scoring } from '../../domain/types.ts';
import { text } from '../fields.ts';

export interface FileAnswer extends GivenAnswer {
  /** Why the reader already knows that it has no place. */
  problem?: string;
  /** Why the reader has changed its offsets. */
  repair?: string;
}

export interface GivenQuestion extends Extras {
  key?: string | null;
  text: string;
  answers: FileAnswer[];
  /** The texts that scores use, where the format lists them apart from the places. */
  scored?: string[];
  /** Its answers come as a list. An empty one says more than a blank cell or a missing field does. */
  hasList?: boolean;
  meta?: RawFields;
}

export interface GivenPassage {
  domain?: string | null;
  title?: string | null;
  text: string;
  questions: GivenQuestion[];
  /** Holds for each of its questions. */
  meta?: RawFields;
}

/** What a reader learns of the file as a whole, perhaps only at its end. */
export interface FileFacts {
  scoring?: Scoring;
}

/** Spanwise's own fields. Other tools pass over them. */
export const extras = z.object({
  /** Without it, a question with no answer is a blank. 'answered' with no answer is unlabelled. */
  state: z.enum(['answered', 'unanswerable', 'unlabelled']).nullish().catch(undefined),
  /** Given when they are not just the spans' texts. The exported places are then final, and none is searched for. */
  accepted_answers: z.array(text).nullish(),
  /** The answers that the export put in this record's ordinary fields, by which an edit of those is noticed. */
  exported_answers: z.array(text).nullish(),
  original_id: text.nullish(),
  /** Given when the states alone do not imply it. */
  scoring: z.enum(SCORING_NAMES).nullish().catch(undefined),
});
export type Extras = Partial<z.output<typeof extras>>;

/** The fields that a record's schema reads, and `others` that are no metadata either. */
export const fieldsOf = ({ shape }: z.ZodObject, ...others: string[]): Set<string> =>
  new Set([...Object.keys(shape), ...others]);

export const isGiven = ({ text, end }: GivenAnswer): boolean =>
  text === undefined ? end !== undefined : text.trim() !== '';

export const hasAnswer = ({ answers, scored, accepted_answers }: GivenQuestion): boolean =>
  answers.some(isGiven) || [...(scored ?? []), ...(accepted_answers ?? [])].some((answer) => answer.trim() !== '');

/** The state that `is_impossible` or its kin gives a question, beside the `own` field of an export. */
export function flaggedState(isImpossible: boolean | undefined, own: Extras['state']): Extras['state'] {
  if (isImpossible) return 'unanswerable';
  return own ?? (isImpossible === false ? 'answered' : undefined);
}
