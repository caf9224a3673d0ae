import { z } from 'zod';
import type { GivenAnswer } from '../qa/place-answer.ts';
import { extras, isTrue, offset, shaped, text, writtenQuestions } from './given.ts';
import type { GivenPassage, Outgoing } from './given.ts';
import { jsonItems } from './json-items.ts';
import { jsonArray } from './json.ts';
import type { Source } from './source.ts';

/** A marked span, or with a list of texts a typed answer. Other kinds of result have neither. */
const result = z.object({
  value: z
    .object({ start: offset, end: offset, text: z.union([text, z.array(text)], 'should be text').nullish() })
    .nullish(),
});
const annotations = z
  .array(z.object({ was_cancelled: z.unknown().optional(), result: z.array(result).nullish() }))
  .nullish();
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

function answersOf({ value }: z.output<typeof result>, passage: string): GivenAnswer[] {
  if (Array.isArray(value?.text)) return value.text.map((text) => ({ text }));
  if (value?.start === undefined) return [];
  // Label Studio writes a line break in a span's text as a backslash and an n.
  const text =
    value.text?.includes('\\n') && !passage.includes(value.text) ? value.text.replaceAll('\\n', '\n') : value.text;
  return [{ text: text || undefined, start: value.start, end: value.end }];
}

export async function* readLabelStudio(source: Source): AsyncGenerator<GivenPassage> {
  for await (const { value, where } of jsonItems(source)) {
    const { id, data, annotations, completions } = shaped(task, value, source, where);
    const { question, text, context, passage: named, question_id, title, domain, ...rest } = data;
    const passage = text ?? context ?? named;
    if (passage == null) throw source.error('"data.text" is missing', where);
    const results = (annotations ?? completions ?? [])
      .filter(({ was_cancelled }) => !isTrue(was_cancelled))
      .map(({ result }) => result ?? []);
    const answers = results.flat().flatMap((result) => answersOf(result, passage));
    const given = { ...rest, key: question_id ?? id, text: question, answers };
    const saysNoAnswer = results.some((result) => result.length === 0);
    // A state in `data` is from the export, and is stale once somebody has marked an answer.
    const state =
      answers.length > 0 || !saysNoAnswer ? 'answered' : rest.state === 'unanswerable' ? rest.state : undefined;
    const disagreeing =
      answers.length > 0 && saysNoAnswer ? [{ ...given, answers: [], state: 'unanswerable' as const }] : [];
    yield { title, domain, text: passage, questions: [{ ...given, state }, ...disagreeing] };
  }
}

async function* tasks({ scoring, passages }: Outgoing): AsyncGenerator<object> {
  let id = 0;
  for await (const passage of passages) {
    for (const { key, text, state, spans, written, extras } of writtenQuestions(passage, scoring)) {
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
          ...extras,
        },
        annotations: result.length > 0 || state === 'unanswerable' ? [{ result }] : [],
      };
    }
  }
}

export const writeLabelStudio = (dataset: Outgoing): AsyncIterable<string> => jsonArray(tasks(dataset));
