import { z } from 'zod';
import type { GivenAnswer } from '../../domain/place-answer.ts';
import { joinFields, otherFields } from '../field-paths.ts';
import { flag, offset, shaped, text } from '../fields.ts';
import { jsonArray } from '../json-chunks.ts';
import { jsonItems } from '../json-items.ts';
import type { Source } from '../source.ts';
import { extras, fieldsOf, type GivenPassage, type GivenQuestion } from './given.ts';
import { extrasBeside, writtenQuestions, type Outgoing } from './written.ts';

/** A marked span, or with a list of texts something typed. Other kinds of result have neither. */
const result = z.object({
  from_name: text.nullish(),
  value: z
    .object({ start: offset, end: offset, text: z.union([text, z.array(text)], 'should be text').nullish() })
    .nullish(),
});
const annotations = z.array(z.object({ was_cancelled: flag, result: z.array(result).nullish() })).nullish();
const task = z.object({
  id: text.nullish(),
  data: extras.extend({
    question: text,
    text: text.nullish(),
    context: text.nullish(),
    passage: text.nullish(),
    question_id: text.nullish(),
    title: text.nullish(),
    domain: text.nullish(),
  }),
  annotations,
  completions: annotations,
});

const USED = fieldsOf(task.shape.data);
const REMARK = /comment|note|remark|reason|feedback/i;

/** Label Studio writes a line break in a span's text as a backslash and an n. */
export const spanText = (text: string, passage: string): string =>
  text.includes('\\n') && !passage.includes(text) ? text.replaceAll('\\n', '\n') : text;

/** An annotation's spans. Without any, what was typed into a field for answers, or copied from the passage. */
function answersOf(results: z.output<typeof result>[], passage: string): GivenAnswer[] {
  const spans = results.flatMap(({ value }) =>
    value?.start === undefined || Array.isArray(value.text)
      ? []
      : { text: value.text ? spanText(value.text, passage) : undefined, start: value.start, end: value.end },
  );
  if (spans.length > 0) return spans;
  return results.flatMap(({ from_name, value }) => {
    const field = from_name ?? 'answer';
    if (!Array.isArray(value?.text) || REMARK.test(field)) return [];
    return value.text
      .filter((text) => /answer/i.test(field) || passage.includes(text.trim()))
      .map((text) => ({ text }));
  });
}

/** What a submitted annotation with no answer makes of a task. The task's data is as it was exported. */
export const noAnswer = ({ state, accepted_answers }: Partial<GivenQuestion>): Partial<GivenQuestion> => ({
  state: state === 'unanswerable' || state === 'unlabelled' || accepted_answers ? 'unanswerable' : undefined,
  accepted_answers: undefined,
  hasList: true,
});

export async function* readLabelStudio(source: Source): AsyncGenerator<GivenPassage> {
  for await (const { value, where } of jsonItems(source)) {
    const { id, data, annotations, completions } = shaped(task, value, source, where);
    const { question, text, context, passage: named, question_id, title, domain, ...rest } = data;
    const passage = text ?? context ?? named;
    if (passage == null) throw source.error('"data.text" is missing', where);
    const results = (annotations ?? completions ?? [])
      .filter(({ was_cancelled }) => !was_cancelled)
      .map(({ result }) => result ?? []);
    const answers = results.flatMap((result) => answersOf(result, passage));
    // The rest of a task is Label Studio's own bookkeeping.
    const raw = value as { data: unknown; meta?: unknown };
    const meta = joinFields(otherFields(raw.meta, new Set()), otherFields(raw.data, USED));
    const given = { ...rest, key: question_id ?? id, text: question, answers, meta };
    const questions: GivenQuestion[] = [{ ...given, state: 'answered' }];
    if (results.some((result) => result.length === 0)) {
      if (answers.length === 0) questions[0] = { ...given, ...noAnswer(rest) };
      else questions.push({ ...given, answers: [], state: 'unanswerable' });
    }
    yield { title, domain, text: passage, questions };
  }
}

async function* tasks({ scoring, passages }: Outgoing): AsyncGenerator<object> {
  let id = 0;
  for await (const passage of passages) {
    for (const { key, text, state, spans, written, extras, meta } of writtenQuestions(passage, scoring)) {
      // The names are those of Label Studio's question answering template.
      const result = written.slice(0, spans.length).map((answer) => ({
        from_name: 'answer',
        to_name: 'text',
        type: 'labels',
        value: { ...answer, labels: ['Answer'] },
      }));
      yield {
        id: ++id,
        data: {
          question: text,
          text: passage.text,
          question_id: key,
          title: passage.title,
          domain: passage.domain,
          ...extrasBeside(
            extras,
            result.map(({ value }) => value.text),
          ),
        },
        meta,
        annotations: result.length > 0 || state === 'unanswerable' ? [{ result }] : [],
      };
    }
  }
}

export const writeLabelStudio = (dataset: Outgoing): AsyncIterable<string> => jsonArray(tasks(dataset));
