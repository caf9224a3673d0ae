import { z } from 'zod';
import { offsetMap } from '../../domain/offsets.ts';
import type { GivenAnswer } from '../../domain/place-answer.ts';
import { otherFields } from '../field-paths.ts';
import { flag, offset, shaped, text } from '../fields.ts';
import { jsonLines } from '../json-chunks.ts';
import { jsonItems } from '../json-items.ts';
import { isObject } from '../json.ts';
import type { Source } from '../source.ts';
import { extras, fieldsOf, flaggedState, type GivenPassage } from './given.ts';
import { extrasBeside, writtenQuestions, type Outgoing } from './written.ts';

const TOKEN = /[\p{L}\p{N}\p{M}]+|\S/gu;

const detected = z.object({
  text: text.optional(),
  char_spans: z.array(z.array(offset).length(2, 'should be a start and an end')),
});
const record = z.object({
  context: text,
  title: text.nullish(),
  domain: text.nullish(),
  qas: z.array(
    extras.extend({
      qid: text.nullish(),
      id: text.nullish(),
      question: text,
      // A file of bare SQuAD paragraphs has objects here.
      answers: z.array(z.union([text, z.object({ text, answer_start: offset })], 'should be text')).nullish(),
      detected_answers: z.array(detected).nullish(),
      is_impossible: flag,
    }),
  ),
});

const USED = {
  record: fieldsOf(record, 'context_tokens'),
  qa: fieldsOf(record.shape.qas.element, 'question_tokens'),
};

export const isMrqaHeader = (value: unknown): boolean => isObject(value) && 'header' in value && !('context' in value);

function places({ text, char_spans }: z.output<typeof detected>): GivenAnswer[] {
  if (char_spans.length === 0) return [{ text }];
  return char_spans.map(([start, last]) => ({ text, start, end: last === undefined ? last : last + 1, loose: true }));
}

/** The Hugging Face hub's copy has a question a row, and lists where MRQA has objects and pairs. */
const hubDetected = z.object({
  detected_answers: z.object({
    text: z.array(text),
    char_spans: z.array(z.object({ start: z.array(offset), end: z.array(offset) })),
  }),
});

export function hubPlaces(detected_answers: unknown, source: Source, where: string): GivenAnswer[] {
  const { text, char_spans } = shaped(hubDetected, { detected_answers }, source, where).detected_answers;
  return char_spans.flatMap(({ start, end }, i) =>
    places({ text: text[i], char_spans: start.map((first, j) => [first, end[j]]) }),
  );
}

export async function* readMrqa(source: Source): AsyncGenerator<GivenPassage> {
  for await (const { value, where } of jsonItems(source)) {
    if (isMrqaHeader(value)) continue;
    const { context, qas, ...heading } = shaped(record, value, source, where);
    const given = (value as { qas: unknown[] }).qas;
    const questions = qas.map(({ qid, id, question, answers, detected_answers, is_impossible, ...rest }, i) => ({
      ...rest,
      meta: otherFields(given[i], USED.qa),
      key: qid ?? id,
      text: question,
      state: flaggedState(is_impossible, rest.state),
      hasList: (answers ?? detected_answers) != null,
      scored: answers?.map((answer) => (typeof answer === 'string' ? answer : answer.text)),
      answers: [
        ...(detected_answers ?? []).flatMap(places),
        ...(answers ?? []).flatMap((answer) =>
          typeof answer === 'string' ? [] : { text: answer.text, start: answer.answer_start },
        ),
      ],
    }));
    yield { ...heading, text: context, questions, meta: otherFields(value, USED.record) };
  }
}

/** MRQA's own readers expect words with their offsets beside each text. */
function tokens(text: string): [word: string, start: number][] {
  const { toCodePoint } = offsetMap(text);
  return Array.from(text.matchAll(TOKEN), (match) => [match[0], toCodePoint(match.index)]);
}

async function* records({ name, scoring, passages }: Outgoing): AsyncGenerator<object> {
  yield { header: { dataset: name } };
  for await (const passage of passages) {
    const context_tokens = tokens(passage.text);
    const tokenAt = (position: number): number =>
      Math.max(
        0,
        context_tokens.findLastIndex(([, start]) => start <= position),
      );
    const qas = writtenQuestions(passage, scoring).map(({ key, text, answers, spans, written, extras, meta }) => ({
      qid: key,
      question: text,
      question_tokens: tokens(text),
      answers,
      detected_answers: written.slice(0, spans.length).map(({ text, start, end }) => ({
        text,
        char_spans: [[start, end - 1]],
        token_spans: [[tokenAt(start), tokenAt(end - 1)]],
      })),
      ...extrasBeside(spans.length > 0 ? { ...extras, accepted_answers: undefined } : extras, answers),
      meta,
    }));
    yield { domain: passage.domain, title: passage.title, context: passage.text, context_tokens, qas };
  }
}

export const writeMrqa = (dataset: Outgoing): AsyncIterable<string> => jsonLines(records(dataset));
