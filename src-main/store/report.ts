/** What the report reads. Every figure is built from the slice's own SQL, so it counts what its link shows. */
import type { Kind } from '../domain/kinds.ts';
import { OF_LIVING_RUN } from './annotations.ts';
import type { Db } from './database.ts';
import { relationSql, sumOf, voteSql, type AnswerColumns, type QuestionColumns } from './slices/columns.ts';
import type { Slice } from './slices/slice.ts';

const labelledOnly = ({ question }: Slice): string => `AND ${question.state} != 'unlabelled' ORDER BY f.id`;

/** Columns of numbers, one entry for each question; NaN stands for null. */
function readNumbers(slice: Slice, columns: string[], tail: string): Float64Array[] {
  let size = 0;
  let capacity = 1024;
  let arrays = columns.map(() => new Float64Array(capacity));
  for (const row of slice.select<(number | null)[]>(columns.join(', '), tail).raw().iterate()) {
    if (size === capacity) {
      capacity *= 2;
      arrays = arrays.map((array) => new Float64Array(array.buffer.transfer(capacity * array.BYTES_PER_ELEMENT)));
    }
    for (let column = 0; column < row.length; column++) arrays[column][size] = row[column] ?? NaN;
    size++;
  }
  return arrays.map((array) => array.subarray(0, size));
}

/** One bit for each run: far fewer values cross into JavaScript. */
const bits = ({ answers }: Slice, flag: (answer: AnswerColumns) => string): string =>
  sumOf(answers.map((answer, run) => `(${flag(answer)} << ${run})`));

/** The slice's labelled questions, in the dataset's order. `right`, `accepted` and `missing` hold a bit per run. */
export interface ScoreColumns extends Record<
  'passage' | 'unanswerable' | 'reachable' | 'ceiling' | 'right' | 'accepted' | 'missing',
  Float64Array
> {
  f1: Float64Array[];
  near: Float64Array[];
}

export function readScores(slice: Slice, anyMissing: boolean): ScoreColumns {
  const { question, answers } = slice;
  const columns = [
    question.passageId,
    `${question.state} = 'unanswerable'`,
    `${question.unreachable} IS NULL`,
    question.ceiling,
    bits(slice, ({ em }) => em),
    hasVerdicts(slice) ? bits(slice, ({ accepted }) => accepted) : '0',
    anyMissing ? bits(slice, ({ missing }) => missing) : '0',
    ...answers.map(({ f1 }) => f1),
    ...answers.map(({ near }) => near),
  ];
  const read = readNumbers(slice, columns, labelledOnly(slice));
  const [passage, unanswerable, reachable, ceiling, right, accepted, missing, ...scores] = read;
  const f1 = scores.slice(0, answers.length);
  const near = scores.slice(answers.length);
  return { passage, unanswerable, reachable, ceiling, right, accepted, missing, f1, near };
}

function hasVerdicts({ db, dataset }: Slice): boolean {
  const any = db.prepare('SELECT 1 FROM verdicts CROSS JOIN question_facts ON id = question_id WHERE dataset_id = ?');
  return any.get(dataset.id) !== undefined;
}

/** One fact of each labelled question, in the order of `readScores`. */
export function readFact<Value>(slice: Slice, fact: keyof QuestionColumns): Value[] {
  return slice.select<Value>(slice.question[fact], labelledOnly(slice)).pluck().all();
}

/** The run that gives the majority's answer to each labelled question. */
export function readVoteWinners(slice: Slice): Float64Array {
  const places = slice.answers.map((answer, run) => ({ ...answer, em: String(run) }));
  return readNumbers(slice, [voteSql(places, 'em')], labelledOnly(slice))[0];
}

/** Sets of passages that are not independent: copies of one text, and an original's passage with its variants'. */
export function relatedPassages(db: Db, datasetId: number, hasVariants: boolean): number[][] {
  const copies = 'SELECT json_group_array(id) FROM passages WHERE dataset_id = :id GROUP BY digest HAVING count(*) > 1';
  const variants = `SELECT json_group_array(DISTINCT passage_id) FROM (
      SELECT key, passage_id FROM questions WHERE dataset_id = :id
      UNION ALL SELECT original, passage_id FROM questions WHERE dataset_id = :id AND original IS NOT NULL
    ) GROUP BY key HAVING min(passage_id) < max(passage_id)`;
  const sets = db.prepare<object, string>(hasVariants ? `${copies} UNION ALL ${variants}` : copies).pluck();
  return sets.all({ id: datasetId }).map((set) => JSON.parse(set));
}

/** For each run and question: the answer's length, and the first run that gives the same answer. */
export function readAnswerGroups(slice: Slice): { lengths: Int32Array[]; sameAs: Int32Array[] } {
  const columns = slice.answers.map(({ compared, length }, run) => {
    const earlier = slice.answers.slice(0, run).map((answer, place) => `WHEN ${answer.compared} THEN ${place}`);
    return `${length} * 32 + ${run === 0 ? 0 : `CASE ${compared} ${earlier.join(' ')} ELSE ${run} END`}`;
  });
  const packed = readNumbers(slice, columns, '').map((column) => new Int32Array(column));
  return {
    lengths: packed.map((column) => column.map((both) => both >> 5)),
    sameAs: packed.map((column) => column.map((both) => both & 31)),
  };
}

/** Each run's confidence, and a bit per run for EM 1 (NaN without a gold). */
export function readConfidences(slice: Slice): { right: Float64Array; confidences: Float64Array[] } {
  const columns = [bits(slice, ({ em }) => em), ...slice.answers.map(({ confidence }) => confidence)];
  const [right, ...confidences] = readNumbers(slice, columns, '');
  return { right, confidences };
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
