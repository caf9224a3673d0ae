/** Looking questions up, to browse a dataset with its corrected golds and to match predictions to it. */
import type { NotedQuestion, QuestionFilter, QuestionSummary } from '../contract/datasets.ts';
import type { Passage } from '../domain/types.ts';
import type { Db } from './database.ts';
import { QUESTION_COLUMNS, toQuestion, type QuestionRow } from './datasets.ts';

const PAGE = 5000;

const CORRECTION = 'LEFT JOIN gold_corrections c ON c.question_id = q.id';
const [STATE, ANSWERS] = ['state', 'answers'].map((column) => `ifnull(c.${column}, q.${column})`);

export interface SearchedRow {
  id: number;
  passageId: number;
  /** Its id, question and answers; empty when nothing is searched for. */
  words: string;
}

/** Pages of the questions that pass all of the filter but its search. */
export function* filteredQuestions(
  db: Db,
  { datasetId, search, domain, only }: QuestionFilter,
): Generator<SearchedRow[]> {
  const words = search
    ? `concat_ws(char(10), key, text, (SELECT group_concat(value, char(10)) FROM json_each(${ANSWERS})))`
    : `''`;
  const page = db.prepare<object, SearchedRow>(
    `SELECT id, passage_id AS passageId, ${words} AS words FROM questions q INDEXED BY questions_by_dataset ${CORRECTION}
     WHERE dataset_id = :datasetId AND id > :after AND (:domain IS NULL OR domain = :domain)
       AND (:only IS NULL OR :only = import_outcome
         OR (:only = ${STATE} AND q.id NOT IN (SELECT question_id FROM rejections)))
     ORDER BY id LIMIT ${PAGE}`,
  );
  const read = (after: number): SearchedRow[] =>
    page.all({ datasetId, after, domain: domain ?? null, only: only ?? null });
  for (let rows = read(0); rows.length > 0; rows = read(rows.at(-1)!.id)) yield rows;
}

export function passageTextReader(db: Db): (passageId: number) => string {
  const select = db.prepare<[number], string>('SELECT text FROM passages WHERE id = ?').pluck();
  return (passageId) => select.get(passageId) ?? '';
}

export function questionSummaries(db: Db, ids: number[]): QuestionSummary[] {
  return db
    .prepare<[string], Omit<QuestionSummary, 'answers'> & { answers: string }>(
      `SELECT id, key, text, domain, ${STATE} AS state, ${ANSWERS} AS answers, import_outcome AS outcome
       FROM questions q ${CORRECTION} WHERE id IN (SELECT value FROM json_each(?))`,
    )
    .all(JSON.stringify(ids))
    .map((row) => ({ ...row, answers: JSON.parse(row.answers) }));
}

export function questionWithPassage(
  db: Db,
  id: number,
): { question: NotedQuestion; passage: Omit<Passage, 'questions'> } | undefined {
  const row = db
    .prepare<[number], QuestionRow & { domain: string; title: string; passage: string }>(
      `SELECT ${QUESTION_COLUMNS}, q.domain, p.title, p.text AS passage
       FROM questions q JOIN passages p ON p.id = q.passage_id WHERE q.id = ?`,
    )
    .get(id);
  return row && { question: toQuestion(row), passage: { domain: row.domain, title: row.title, text: row.passage } };
}

export function questionKeys(db: Db, datasetId: number): string[] {
  return db.prepare<[number], string>('SELECT key FROM questions WHERE dataset_id = ?').pluck().all(datasetId);
}

export function countKeys(db: Db, datasetId: number, keys: string[]): number {
  return db
    .prepare<[number, string], number>(
      'SELECT count(*) FROM questions WHERE dataset_id = ? AND key IN (SELECT value FROM json_each(?))',
    )
    .pluck()
    .get(datasetId, JSON.stringify(keys))!;
}
