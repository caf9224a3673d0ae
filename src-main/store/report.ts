/** What the report reads. Every figure is built from the slice's own SQL, so it counts what its link shows. */
import type { Kind } from '../domain/kinds.ts';
import { trainedOnSql } from './lineage/runs.ts';
import { OF_LIVING_RUN } from './living.ts';
import { anyOf, relationSql, voteSql, type AnswerColumns, type QuestionColumns } from './slices/columns.ts';
import type { Slice } from './slices/slice.ts';

const FIRST_LETTER = 'A'.charCodeAt(0);

const labelledOnly = ({ question }: Slice): string => `AND ${question.state} != 'unlabelled' ORDER BY f.id`;

/** Columns of numbers and one of text, with an entry for each question; NaN stands for null. */
function readColumns(
  slice: Slice,
  columns: string[],
  text: string,
  tail: string,
): { numbers: Float64Array[]; texts: string[] } {
  const texts: string[] = [];
  let size = 0;
  let capacity = 1024;
  let arrays = columns.map(() => new Float64Array(capacity));
  for (const row of slice
    .select<[string, ...(number | null)[]]>([text, ...columns].join(', '), tail)
    .raw()
    .iterate()) {
    if (size === capacity) {
      capacity *= 2;
      arrays = arrays.map((array) => new Float64Array(array.buffer.transfer(capacity * array.BYTES_PER_ELEMENT)));
    }
    texts.push(row[0]);
    for (let column = 0; column < columns.length; column++)
      arrays[column][size] = (row[column + 1] as number | null) ?? NaN;
    size++;
  }
  return { numbers: arrays.map((array) => array.subarray(0, size)), texts };
}

/** For each question, a text with a digit for each run, as in the query term `pattern`. One value crosses, not many. */
const patternSql = ({ answers }: Slice, flag: (answer: AnswerColumns) => string): string =>
  `concat(${answers.map(flag).join(', ')})`;

/** The slice's labelled questions, in the dataset's order. */
export interface ScoreColumns extends Record<'passage' | 'unanswerable' | 'reachable' | 'ceiling', Float64Array> {
  /** For each question, 1 or 0 for each run's EM. */
  patterns: string[];
  f1: Float64Array[];
}

export function readScores(slice: Slice): ScoreColumns {
  const { question, answers } = slice;
  const columns = [
    question.passageId,
    `${question.state} = 'unanswerable'`,
    `${question.unreachable} IS NULL`,
    question.ceiling,
    ...answers.map(({ f1 }) => f1),
  ];
  const { numbers, texts } = readColumns(
    slice,
    columns,
    patternSql(slice, ({ em }) => em),
    labelledOnly(slice),
  );
  const [passage, unanswerable, reachable, ceiling, ...f1] = numbers;
  return { passage, unanswerable, reachable, ceiling, patterns: texts, f1 };
}

/** The scores that most tables do without, in the order of `readScores`. */
export interface FurtherScores {
  /** For each question, 1 or 0 for each run. */
  containing: string[];
  near: Float64Array[];
  recall: Float64Array[];
}

export function readFurtherScores(slice: Slice): FurtherScores {
  const { answers } = slice;
  const columns = [...answers.map(({ near }) => near), ...answers.map(({ recall }) => recall)];
  const pattern = patternSql(slice, ({ contains }) => contains);
  const { numbers, texts } = readColumns(slice, columns, pattern, labelledOnly(slice));
  return { containing: texts, near: numbers.slice(0, answers.length), recall: numbers.slice(answers.length) };
}

/** In code points, for each labelled question in the order of `readScores`. An unanswerable one's gold has none. */
export interface Lengths {
  gold: Float64Array;
  passage: Float64Array;
  answers: Float64Array[];
}

export function readLengths(slice: Slice): Lengths {
  const { question } = slice;
  const columns = [
    `ifnull(${question.goldLength}, 0)`,
    question.passageLength,
    ...slice.answers.map(({ length }) => length),
  ];
  const [gold, passage, ...answers] = readColumns(slice, columns, "''", labelledOnly(slice)).numbers;
  return { gold, passage, answers };
}

export type AnswerFlag = 'accepted' | 'missing' | 'notSpan' | 'unjudged' | 'refused';

/** The pattern of a flag for each labelled question, in the order of `readScores`. */
export function readPatterns(slice: Slice, flag: AnswerFlag): string[] {
  return slice
    .select<string>(
      patternSql(slice, (answer) => answer[flag]),
      labelledOnly(slice),
    )
    .pluck()
    .all();
}

export function hasAcceptances({ db, dataset }: Slice): boolean {
  const any = db.prepare('SELECT 1 FROM verdicts CROSS JOIN question_facts ON id = question_id WHERE dataset_id = ?');
  return any.get(dataset.id) !== undefined;
}

/** An expression's value for each labelled question, in the order of `readScores`. */
export function readColumn<Value>(slice: Slice, sql: string): Value[] {
  return slice.select<Value>(sql, labelledOnly(slice)).pluck().all();
}

export function readFact<Value>(slice: Slice, fact: keyof QuestionColumns): Value[] {
  return readColumn(slice, slice.question[fact]);
}

/** The run that gives the majority's answer to each labelled question. */
export function readVoteWinners(slice: Slice): number[] {
  const places = slice.answers.map((answer, run) => ({ ...answer, em: String(run) }));
  return slice.select<number>(voteSql(places, 'em'), labelledOnly(slice)).pluck().all();
}

/** For each run and question: the answer's length, and the first run that gives the same answer. */
export function readAnswerGroups(slice: Slice): { lengths: Int32Array[]; sameAs: Int32Array[] } {
  const { answers } = slice;
  // A run's place stands as a letter, so that it takes one character however many runs there are.
  const letter = (run: number): string => `char(${FIRST_LETTER + run})`;
  const groups = answers.map(({ compared }, run) => {
    const earlier = answers.slice(0, run).map((answer, place) => `WHEN ${answer.compared} THEN ${letter(place)}`);
    return run === 0 ? letter(0) : `CASE ${compared} ${earlier.join(' ')} ELSE ${letter(run)} END`;
  });
  const { numbers, texts } = readColumns(
    slice,
    answers.map(({ length }) => length),
    `concat(${groups.join(', ')})`,
    '',
  );
  return {
    lengths: numbers.map((column) => new Int32Array(column)),
    sameAs: answers.map((_, run) =>
      new Int32Array(texts.length).map((_, question) => texts[question].charCodeAt(run) - FIRST_LETTER),
    ),
  };
}

/** Each run's confidence, and each question's pattern of EM, which is empty without a gold. */
export function readConfidences(slice: Slice): { patterns: string[]; confidences: Float64Array[] } {
  const columns = slice.answers.map(({ confidence }) => confidence);
  const { numbers, texts } = readColumns(
    slice,
    columns,
    patternSql(slice, ({ em }) => em),
    '',
  );
  return { patterns: texts, confidences: numbers };
}

function countBy(slice: Slice, key: string): Map<string, number> {
  return new Map(slice.select<[string, number]>(`${key}, count(*)`, 'GROUP BY 1').raw().all());
}

export function countKinds(slice: Slice, run: number): (kind: Kind) => number {
  const counts = countBy(slice, slice.answers[run].kind);
  return (kind) => counts.get(kind) ?? 0;
}

export function countFlow(slice: Slice, from: number, to: number): (before: Kind, after: Kind) => number {
  const counts = countBy(slice, `${slice.answers[from].kind} || ' ' || ${slice.answers[to].kind}`);
  return (before, after) => counts.get(`${before} ${after}`) ?? 0;
}

export function countRelations(slice: Slice, from: number, to: number): (kind: Kind) => number {
  const counts = countBy(slice, relationSql(slice.answers[from], slice.answers[to]));
  return (kind) => counts.get(kind) ?? 0;
}

export function countMissing(slice: Slice, run: number): number {
  return slice.select<number>('count(*)', `AND ${slice.answers[run].missing}`).pluck().get()!;
}

export function countTrainedOn(slice: Slice): number {
  const learnt = anyOf(slice.runs.map(({ id }) => `+f.id IN ${trainedOnSql(id)}`));
  return slice.select<number>('count(*)', `AND ${learnt}`).pluck().get()!;
}

/** Questions, for each tag in use: with it anywhere, on the question itself, and on each run's answer. */
export function countTags(slice: Slice): [tag: string, anywhere: number, onQuestion: number, ...onRuns: number[]][] {
  const onRuns = slice.runs.map(({ id }) => `, count(*) FILTER (WHERE run_id = ${id})`).join('');
  const tagged = slice.sql('f.id', 'AND f.id IN (SELECT question_id FROM taggings)');
  return slice.db
    .prepare<object, ReturnType<typeof countTags>[number]>(
      `SELECT name, count(DISTINCT question_id), count(*) FILTER (WHERE run_id IS NULL) ${onRuns}
      FROM taggings JOIN tags ON tags.id = tag_id WHERE question_id IN (${tagged}) AND ${OF_LIVING_RUN}
      GROUP BY tag_id ORDER BY 2 DESC, position`,
    )
    .raw()
    .all(slice.parameters);
}
