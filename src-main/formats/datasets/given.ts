/** Questions as files give them, before their answers are placed; and what every writer adds to keep them whole. */
import { hash } from 'node:crypto';
import { z } from 'zod';
import type { NotedQuestion } from '../../contract/datasets.ts';
import { distinctSpans, joinNotes } from '../../domain/gold.ts';
import { offsetMap } from '../../domain/offsets.ts';
import { AnswerPlacer, type GivenAnswer, type PlacedAnswer } from '../../domain/place-answer.ts';
import type { Passage, Question, Scoring } from '../../domain/types.ts';
import type { Source } from '../source.ts';
import { honourEdits } from './edited-export.ts';

export interface FileAnswer extends GivenAnswer {
  /** Why the reader already knows that it has no place. */
  problem?: string;
}

export interface GivenQuestion extends Extras {
  key?: string | null;
  text: string;
  answers: FileAnswer[];
  /** The texts that scores use, where the format lists them apart from the places. */
  scored?: string[];
}

export interface GivenPassage {
  domain?: string | null;
  title?: string | null;
  text: string;
  questions: GivenQuestion[];
}

/** What a reader learns of the file as a whole, perhaps only at its end. */
export interface FileFacts {
  scoring?: Scoring;
}

/** A dataset on its way to a file. */
export interface Outgoing {
  name: string;
  scoring: Scoring;
  passages: AsyncIterable<Passage>;
}

export const text = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()], {
    error: ({ input }) => (input == null ? 'is missing' : 'should be text'),
  })
  .transform((value) => String(value).toWellFormed());

/** A whole number, also as tables and data frames spell it: "12", "12.0", "1,234". */
export const offset = z
  .unknown()
  .transform((value, context) => {
    const spelled = typeof value === 'object' && value !== null ? '?' : String(value ?? '').trim();
    if (/^(|nan|none|null|n\/?a|-)$/i.test(spelled)) return undefined;
    if (/^[-+]?\d{1,3}([,.'\s]\d{3})+$/.test(spelled) && typeof value === 'string')
      return Number(spelled.replace(/[^-\d]/g, ''));
    const number = Number(spelled.replace(/,(0+)$/, '.$1'));
    if (Number.isInteger(number)) return number;
    context.addIssue({ code: 'custom', message: `should be a whole number, not "${spelled.slice(0, 40)}"` });
    return z.NEVER;
  })
  .optional();

export const isTrue = (value: unknown): boolean =>
  typeof value !== 'object' && /^(true|1|1\.0|yes|y)$/i.test(String(value).trim());

/** Spanwise's own fields. Other tools pass over them. */
export const extras = z.object({
  /** Without it, a question with no answer takes its state from its file. 'answered' with no answer is unlabelled. */
  state: z.enum(['answered', 'unanswerable', 'unlabelled']).nullish().catch(undefined),
  /** Given when they are not just the spans' texts. The exported places are then final, and none is searched for. */
  accepted_answers: z.array(text).nullish(),
  /** The answers that the export put in this record's ordinary fields, by which an edit of those is noticed. */
  exported_answers: z.array(text).nullish(),
  original_id: text.nullish(),
  /** Given when the states alone do not imply it. */
  scoring: z.enum(['squad1', 'squad2']).nullish().catch(undefined),
});
type Extras = Partial<z.output<typeof extras>>;

/** Checks a record's shape, or throws an error that names the field and its place. */
export function shaped<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: Source,
  where: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue.path.length > 0 ? `"${z.core.toDotPath(issue.path)}"` : 'the record';
  if (issue.code !== 'invalid_type') throw source.error(`${field} ${issue.message}`, where);
  const isMissing = issue.message.endsWith('undefined') || issue.expected === 'nonoptional';
  const problem = isMissing ? 'is missing' : `should be ${issue.expected === 'array' ? 'a list' : 'an object'}`;
  throw source.error(`${field} ${problem}`, where);
}

const isGiven = ({ text, end }: GivenAnswer): boolean => (text === undefined ? end !== undefined : text.trim() !== '');

export const hasAnswer = ({ answers, scored, accepted_answers }: GivenQuestion): boolean =>
  answers.some(isGiven) || [...(scored ?? []), ...(accepted_answers ?? [])].some((answer) => answer.trim() !== '');

/** Places a passage's answers. A question with neither an answer nor a state gets `blankState`. */
export function settleQuestions(passage: GivenPassage, blankState: 'unanswerable' | 'unlabelled'): NotedQuestion[] {
  const placer = new AnswerPlacer(passage.text);
  const shownIn = ({ answers, scored }: GivenQuestion): string[] =>
    scored ?? answers.filter(isGiven).map((answer) => answer.text ?? placer.place(answer).text);
  return honourEdits(passage.questions, shownIn).map((given) => {
    // Made from the content, an id is the same in every import, and a repeated row becomes a second answer.
    const key = given.key?.trim() || hash('sha1', JSON.stringify([given.text, passage.text])).slice(0, 16);
    const question = { key, text: given.text, ...(given.original_id ? { original: given.original_id } : {}) };
    if (given.state === 'unanswerable' || !hasAnswer(given)) {
      const state = given.state === 'answered' ? 'unlabelled' : (given.state ?? blankState);
      return { ...question, state, answers: [], spans: [] };
    }
    const final = given.accepted_answers?.length ? given.accepted_answers : undefined;
    const scored = final ?? given.scored?.filter((answer) => answer.trim() !== '');
    let places = given.answers.filter(isGiven);
    if (final)
      places = places.filter(({ text = '', start = -1 }) => start >= 0 || !given.exported_answers?.includes(text));
    else if (places.length === 0) places = (scored ?? []).map((text) => ({ text }));

    const placed = places.map(({ problem, ...answer }): PlacedAnswer =>
      problem ? { text: answer.text ?? '', note: { outcome: 'flagged', message: problem } } : placer.place(answer),
    );
    const answers = [...new Set(scored?.length ? scored : placed.map(({ text }) => text).filter(Boolean))];
    const spans = distinctSpans(placed.flatMap(({ span }) => span ?? []));
    const note =
      placed.length > 0
        ? joinNotes(placed.map(({ note }) => note))
        : { outcome: 'flagged' as const, message: 'The file gives the answer no place in the passage.' };
    return { ...question, state: answers.length > 0 ? 'answered' : 'unlabelled', answers, spans, note };
  });
}

/** In code points. An accepted answer that has no place starts at -1. */
export interface WrittenAnswer {
  text: string;
  start: number;
  end: number;
}

export interface WrittenQuestion extends Question {
  /** The spans, then the accepted answers that no span spells. */
  written: WrittenAnswer[];
  extras: Extras;
}

export function writtenQuestions({ text, questions }: Passage, scoring?: Scoring): WrittenQuestion[] {
  const { toCodePoint } = offsetMap(text);
  return questions.map((question) => {
    const { state, answers, spans, original } = question;
    const placed = spans.map(({ start, end }) => ({
      text: text.slice(start, end),
      start: toCodePoint(start),
      end: toCodePoint(end),
    }));
    const spelled = [...new Set(placed.map(({ text }) => text))];
    const unplaced = answers
      .filter((answer) => !spelled.includes(answer))
      .map((text) => ({ text, start: -1, end: -1 }));
    const isPlain = spelled.length === answers.length && spelled.every((text, i) => text === answers[i]);
    return {
      ...question,
      written: [...placed, ...unplaced],
      extras: {
        state: state === 'answered' ? undefined : state,
        accepted_answers: isPlain ? undefined : answers,
        original_id: original,
        scoring: scoring === 'squad2' ? scoring : undefined,
      },
    };
  });
}

/** A question's extras, for a record whose ordinary fields hold the `shown` answers. */
export function extrasBeside(extras: Extras, shown: string[]): Extras {
  return { ...extras, exported_answers: (extras.state ?? extras.accepted_answers) ? shown : undefined };
}

/** For formats with one answer a record: the spans, or else a single record that has no place. */
export function oneAnswerEach({ written, spans }: WrittenQuestion): (WrittenAnswer | undefined)[] {
  return spans.length > 0 ? written.slice(0, spans.length) : [written[0]];
}
