import { z } from 'zod';
import { isSquad } from '../../domain/scoring.ts';
import type { Passage } from '../../domain/types.ts';
import { joinFields, otherFields } from '../field-paths.ts';
import { flag, offset, shaped, text } from '../fields.ts';
import { datasetRecords, isParagraph } from '../json-items.ts';
import { isObject, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';
import { answerCell } from './answer-cell.ts';
import { extras, fieldsOf, flaggedState, type FileFacts, type GivenPassage } from './given.ts';
import { extrasBeside, writtenQuestions, type Outgoing, type WrittenAnswer, type WrittenQuestion } from './written.ts';

const VERSION_2 = /^(squad)?[\s_-]*v?2/i;

const article = z.object({ title: text.nullish(), domain: text.nullish() });
const answer = z.object({ text, answer_start: offset });
const qa = extras.extend({
  id: text.nullish(),
  question: text,
  answers: z.preprocess((value) => (isObject(value) ? answerCell(value) : value), z.array(answer).nullish()),
  is_impossible: flag,
});
const paragraph = z.object({ context: text, qas: z.array(qa) });
const USED = {
  article: fieldsOf(article, 'paragraphs'),
  paragraph: fieldsOf(paragraph),
  qa: fieldsOf(qa, 'plausible_answers', 'orig_answer'),
};

/** SQuAD 1.1 and 2.0, and Haystack's exports, which have the same shape. */
export async function* readSquad(source: Source, facts: FileFacts): AsyncGenerator<GivenPassage> {
  // With sorted keys an article's title follows its paragraphs, so these wait for it, within a bound.
  const waiting: GivenPassage[] = [];
  let characters = 0;
  const release = (holder: unknown, where: string): GivenPassage[] => {
    const heading = shaped(article, holder, source, where);
    characters = 0;
    const meta = otherFields(holder, USED.article);
    return waiting.splice(0).map((passage) => ({ ...passage, ...heading, meta: joinFields(meta, passage.meta) }));
  };

  for await (const { value, path, parents, where } of datasetRecords(source)) {
    const root = parents[0] ?? value;
    if (isObject(root) && 'version' in root) facts.scoring = VERSION_2.test(String(root.version)) ? 'squad2' : 'squad1';
    if (isParagraph(path)) {
      const { context, qas } = shaped(paragraph, value, source, where);
      const given = (value as { qas: unknown[] }).qas;
      const questions = qas.map(({ id, question, answers, is_impossible, ...rest }, i) => ({
        ...rest,
        meta: otherFields(given[i], USED.qa),
        key: id,
        text: question,
        answers: (answers ?? []).map(({ text, answer_start }) => ({ text, start: answer_start })),
        state: flaggedState(is_impossible, rest.state),
        hasList: answers != null,
      }));
      waiting.push({ text: context, questions, meta: otherFields(value, USED.paragraph) });
      characters += context.length + questions.length * 200;
      const holder = parents.at(-2) as JsonObject;
      if ('title' in holder || characters > LIMITS.recordCharacters) yield* release(holder, where);
    } else if (isObject(value) && Array.isArray(value.paragraphs)) yield* release(value, where);
    else if (path.length > 0) throw source.error('"paragraphs" is missing, or is not a list', where);
    else if (isObject(value) && !Array.isArray(value.data))
      throw source.error('"data" is missing, or is not a list', where);
  }
}

export const squadAnswer = ({ text, start }: WrittenAnswer): JsonObject => ({ text, answer_start: start });

export function squadQuestion(
  { key, text, written, state, extras, meta }: WrittenQuestion,
  isVersion2: boolean,
): JsonObject {
  const is_impossible = isVersion2 ? state === 'unanswerable' : undefined;
  // A SQuAD file tells the states apart by itself: no answer, yet not impossible, is unlabelled.
  const own = extrasBeside(
    { ...extras, state: undefined },
    written.map(({ text }) => text),
  );
  return { id: key, question: text, answers: written.map(squadAnswer), is_impossible, ...own, meta };
}

const isVersion2 = ({ scoring, hasUnanswerable = false }: Outgoing): boolean => scoring === 'squad2' || hasUnanswerable;

/** Consecutive passages with one title and domain make an article. */
export async function* squadDocument(
  dataset: Outgoing,
  toParagraph: (passage: Passage) => JsonObject,
): AsyncGenerator<string> {
  yield `{"version":"${isVersion2(dataset) ? 'v2.0' : '1.1'}","data":[`;
  let open: string | undefined;
  for await (const passage of dataset.passages) {
    const heading = `\n{"title":${JSON.stringify(passage.title)},"domain":${JSON.stringify(passage.domain)},"paragraphs":[`;
    yield `${heading === open ? ',' : open ? `]},${heading}` : heading}\n${JSON.stringify(toParagraph(passage))}`;
    open = heading;
  }
  yield `${open ? ']}' : ''}\n]}\n`;
}

export const writeSquad = (dataset: Outgoing): AsyncIterable<string> =>
  squadDocument(dataset, (passage) => ({
    context: passage.text,
    qas: writtenQuestions(passage, isSquad(dataset.scoring) ? undefined : dataset.scoring).map((question) =>
      squadQuestion(question, isVersion2(dataset)),
    ),
  }));
