/** Datasets with one question a row: Hugging Face's layout, and flat tables. */
import { z } from 'zod';
import { COLUMN_ROLES, type ColumnMapping, type ColumnRole } from '../../contract/formats.ts';
import { jsonItems } from '../json-items.ts';
import { isObject, jsonLines, type JsonObject } from '../json.ts';
import type { Source } from '../source.ts';
import { findColumn, plainHeader } from '../tables/columns.ts';
import { convertedAnswer } from '../tables/converted-cell.ts';
import type { Table } from '../tables/table.ts';
import { answerCell, parseCell } from './answer-cell.ts';
import {
  extras,
  hasAnswer,
  isTrue,
  offset,
  oneAnswerEach,
  shaped,
  text,
  writtenQuestions,
  type FileAnswer,
  type GivenPassage,
  type GivenQuestion,
  type Outgoing,
} from './given.ts';
import { noAnswer, spanText } from './label-studio.ts';
import { hubPlaces } from './mrqa.ts';

export const FLAT_HEADERS = [
  'id',
  'domain',
  'title',
  'question',
  'context',
  'answer',
  'answer_start',
  'state',
  'accepted_answers',
  'original_id',
  'scoring',
  'exported_answers',
];
const EXTRA_COLUMNS = Object.keys(extras.shape);
const ROWS_SEARCHED_FOR_KEYS = 100;

const row = extras.extend({
  id: text.nullish(),
  question: text,
  passage: text,
  title: text.nullish(),
  domain: text.nullish(),
  answers: z.array(z.object({ text, answer_start: offset, end: offset, column: z.string().optional() })),
});

/** Other tools carry Spanwise's own fields along, but spell the answers their way. */
export const isOwnExport = (headers: string[]): boolean =>
  ['answer_start', 'state', 'original_id', 'scoring'].every((name) => headers.includes(name));

/** A list as JSON text, which has the same type in every row. Arrow cannot tell the type of an empty list. */
const listCell = (texts?: string[] | null): string => (texts ? JSON.stringify(texts) : '');
const cellList = (cell: unknown): unknown => (typeof cell === 'string' ? (cell ? parseCell(cell) : null) : cell);

/** Says what keeps a table from being read with this mapping, if anything does. */
export function mappingProblem(headers: string[], mapping: ColumnMapping): string | undefined {
  const found = `Its columns are: ${headers
    .slice(0, 20)
    .map((header) => header.slice(0, 40))
    .join(', ')}`;
  const unknown = Object.values(mapping).find((name) => name !== null && !headers.includes(name));
  if (unknown !== undefined) return `has no column named "${unknown}". ${found}`;
  const lacking = (['question', 'passage'] as ColumnRole[]).filter((role) => !mapping[role]);
  if (lacking.length === 0) return undefined;
  const roles = lacking.map((role) => COLUMN_ROLES[role].toLowerCase()).join(' or ');
  return `has no ${roles} column that can be recognised. ${found}. Choose the columns in the import dialog, or with --columns`;
}

/** Columns such as "Answer 2" beside the answer's. */
function furtherAnswers(headers: string[], mapping: ColumnMapping): string[] {
  const stem = (header: string): string => plainHeader(header).replace(/\d+$/, '');
  const { answer } = mapping;
  return answer
    ? headers.filter((header) => !Object.values(mapping).includes(header) && stem(header) === stem(answer))
    : [];
}

export function usedColumns(headers: string[], mapping: ColumnMapping): string[] {
  const impossible = findColumn(headers, ['isimpossible', 'unanswerable']);
  const used = [...Object.values(mapping), ...furtherAnswers(headers, mapping), ...EXTRA_COLUMNS, impossible];
  if (mapping.answer) used.push('detected_answers', 'annotation_id');
  return headers.filter((header) => used.includes(header));
}

export async function* readRows(source: Source, table: Table, mapping: ColumnMapping): AsyncGenerator<GivenPassage> {
  const { headers, typed } = table;
  const impossible = findColumn(headers, ['isimpossible', 'unanswerable']);
  const further = furtherAnswers(headers, mapping);
  const isHandMade = typed && !isOwnExport(headers);
  const tidy = <Value>(value: Value): Value =>
    isHandMade && typeof value === 'string' ? (value.trim() as Value) : value;
  let passage: GivenPassage | undefined;

  for await (const { cells, converted, where } of table.rows(usedColumns(headers, mapping))) {
    const cell = (role: ColumnRole): unknown => (mapping[role] ? cells[mapping[role]] : undefined);
    // A cell that only looks like a list, and stands in the passage, is an answer like any other.
    const unpack = (value: unknown): unknown =>
      typeof value === 'string' && isHandMade && !(value.trim() !== '[]' && String(cell('passage')).includes(value))
        ? parseCell(value)
        : value;
    // JSON rows may leave a field out, so one may first appear after those that gave the headers.
    const late = (name: string): unknown => (headers.includes(name) ? undefined : cells[name]);
    const answer = mapping.answer ? cell('answer') : (late('answers') ?? late('answer'));
    const isImpossible = isTrue(impossible ? cells[impossible] : late('is_impossible'));
    const start = cell('start') ?? late('answer_start');
    const starts = typeof start === 'string' && /^\s*\[[-\d\s,]*\]\s*$/.test(start) ? start.match(/-?\d+/g) : start;
    for (const role of isHandMade ? (['question', 'passage'] as const) : []) {
      if (!tidy(cell(role))) throw source.error(`the ${role} is empty. Fill in the cell, or remove the row`, where);
    }
    const {
      id,
      question,
      passage: text,
      title,
      domain,
      answers,
      ...rest
    } = shaped(
      row,
      {
        state: isImpossible ? 'unanswerable' : (cells.state ?? (!typed && answer === undefined ? 'answered' : null)),
        accepted_answers: cellList(cells.accepted_answers),
        exported_answers: cellList(cells.exported_answers),
        original_id: cells.original_id,
        scoring: cells.scoring,
        id: cell('id'),
        question: tidy(cell('question')),
        passage: cell('passage'),
        title: tidy(cell('title')),
        domain: tidy(cell('domain')),
        answers: [
          ...answerCell(unpack(answer), starts).map((answer) => ({ ...answer, column: mapping.answer ?? undefined })),
          ...further.flatMap((column) => answerCell(cells[column]).map((answer) => ({ ...answer, column }))),
        ],
      },
      source,
      where,
    );
    if (
      passage &&
      (passage.text !== text ||
        passage.title !== title ||
        passage.domain !== domain ||
        passage.questions.length >= 1000)
    ) {
      yield passage;
      passage = undefined;
    }
    passage ??= { text, title, domain, questions: [] };
    const given: GivenQuestion = {
      ...rest,
      key: id,
      text: question,
      answers: answers.map(({ text: spelled, answer_start: start, end, column = '' }): FileAnswer => {
        if (converted?.[column]) return convertedAnswer(converted[column], text, start);
        if (end !== undefined) return { text: spanText(spelled, text) || undefined, start, end };
        return { text: start === undefined ? tidy(spelled) : spelled, start };
      }),
    };
    if (cells.state === 'unanswerable' && !isImpossible && !rest.exported_answers && hasAnswer(given))
      throw source.error('the state is "unanswerable", but there is an answer. Remove one of the two', where);
    const detected = mapping.answer && cellList(cells.detected_answers);
    if (isObject(detected)) {
      given.scored = answers.map(({ text }) => text);
      given.answers = hubPlaces(detected, source, where);
    }
    // Label Studio's flat exports have a row for each annotation.
    const isSubmittedEmpty = mapping.answer && cells.annotation_id && answers.every(({ text, end }) => !text && !end);
    passage.questions.push(isSubmittedEmpty ? { ...given, ...noAnswer(given) } : given);
  }
  if (passage) yield passage;
}

/** JSON objects as rows: one a line, or in a list. */
export async function openJsonRows(source: Source): Promise<Table> {
  const rows: Table['rows'] = async function* () {
    for await (const { value, where } of jsonItems(source)) {
      if (!isObject(value)) throw source.error('the record should be an object', where);
      yield { cells: value, where };
    }
  };
  const headers = new Set<string>();
  let searched = 0;
  for await (const { cells } of rows()) {
    for (const key of Object.keys(cells)) headers.add(key);
    if (++searched === ROWS_SEARCHED_FOR_KEYS) break;
  }
  return { headers: [...headers], typed: false, rows };
}

/** Every row has every field, since Arrow wants one schema for all. */
export async function* huggingFaceRows({ scoring, passages }: Outgoing): AsyncGenerator<JsonObject> {
  for await (const passage of passages) {
    for (const { key, text, state, written, extras } of writtenQuestions(passage)) {
      yield {
        id: key,
        title: passage.title,
        context: passage.text,
        question: text,
        answers: { text: written.map(({ text }) => text), answer_start: written.map(({ start }) => start) },
        domain: passage.domain,
        state,
        accepted_answers: listCell(extras.accepted_answers),
        exported_answers: listCell(written.map(({ text }) => text)),
        original_id: extras.original_id ?? '',
        scoring,
      };
    }
  }
}

export const writeJsonRows = (dataset: Outgoing): AsyncIterable<string> => jsonLines(huggingFaceRows(dataset));

/** Cells under `FLAT_HEADERS`. A second answer is a second row with the same id. */
export async function* flatRows({ scoring, passages }: Outgoing): AsyncGenerator<(string | number)[]> {
  for await (const passage of passages) {
    for (const question of writtenQuestions(passage)) {
      const { accepted_answers, original_id = '' } = question.extras;
      for (const answer of oneAnswerEach(question)) {
        yield [
          ...[question.key, passage.domain, passage.title, question.text, passage.text],
          ...[answer?.text ?? '', answer && answer.start >= 0 ? answer.start : '', question.state],
          ...[listCell(accepted_answers), original_id ?? '', scoring, listCell(answer ? [answer.text] : [])],
        ];
      }
    }
  }
}
