/** Question facts and the full-text index, and the reading of questions for scoring. */
import type { Gold } from '../domain/explain.ts';
import type { GoldProperties, QuestionType } from '../domain/properties.ts';
import type { QuestionState, Scoring } from '../domain/types.ts';
import type { Db } from './database.ts';
import { prepared } from './statements.ts';

export interface GoldQuestion extends Gold {
  id: number;
  passageId: number;
  key: string;
}

export interface StoredQuestion extends GoldQuestion {
  datasetId: number;
  domain: string;
  text: string;
}

export interface QuestionFacts extends GoldProperties {
  question: StoredQuestion;
  type: QuestionType;
  questionLength: number;
  passageLength: number;
}

type WithJson<Row> = Omit<Row, 'answers' | 'spans'> & { answers: string; spans: string };

const parseGold = <Row extends Gold>(row: WithJson<Row>): Row =>
  ({ ...row, answers: JSON.parse(row.answers), spans: JSON.parse(row.spans) }) as Row;

const QUESTION = 'id, dataset_id AS datasetId, passage_id AS passageId, key, domain, text, state, answers, spans';

export function storedQuestion(db: Db, id: number): StoredQuestion | undefined {
  const row = prepared<[number], WithJson<StoredQuestion>>(db, `SELECT ${QUESTION} FROM questions WHERE id = ?`).get(
    id,
  );
  return row && parseGold(row);
}

export function correctedGold(db: Db, questionId: number): Gold | undefined {
  const row = prepared<[number], WithJson<Gold>>(
    db,
    'SELECT state, answers, spans FROM gold_corrections WHERE question_id = ?',
  ).get(questionId);
  return row && parseGold(row);
}

export function datasetScoring(db: Db, datasetId: number): Scoring {
  return prepared<[number], Scoring>(db, 'SELECT scoring FROM datasets WHERE id = ?').pluck().get(datasetId)!;
}

export function passageText(db: Db, passageId: number): string {
  return prepared<[number], string>(db, 'SELECT text FROM passages WHERE id = ?').pluck().get(passageId)!;
}

export function passageTitle(db: Db, passageId: number): string {
  return prepared<[number], string>(db, 'SELECT title FROM passages WHERE id = ?').pluck().get(passageId)!;
}

export function unindexedQuestionIds(db: Db, datasetId: number): number[] {
  return db
    .prepare<[number], number>(
      `SELECT id FROM questions q WHERE dataset_id = ? AND NOT EXISTS (SELECT 1 FROM question_facts WHERE id = q.id)
      ORDER BY id`,
    )
    .pluck()
    .all(datasetId);
}

export function storedQuestions(db: Db, ids: number[]): StoredQuestion[] {
  return prepared<[string], WithJson<StoredQuestion>>(
    db,
    `SELECT ${QUESTION} FROM questions WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`,
  )
    .all(JSON.stringify(ids))
    .map(parseGold);
}

export function countQuestions(db: Db, datasetId: number): number {
  return db
    .prepare<[number], number>('SELECT count(*) FROM question_facts WHERE dataset_id = ?')
    .pluck()
    .get(datasetId)!;
}

/** The dataset's next questions in order. */
export function goldPage(db: Db, datasetId: number, afterId: number, limit: number): GoldQuestion[] {
  return prepared<number[], [number, number, string, QuestionState, string, string]>(
    db,
    'SELECT id, passage_id, key, state, answers, spans FROM questions WHERE dataset_id = ? AND id > ? ORDER BY id LIMIT ?',
  )
    .raw()
    .all(datasetId, afterId, limit)
    .map(([id, passageId, key, state, answers, spans]) => {
      return { id, passageId, key, state, answers: JSON.parse(answers), spans: JSON.parse(spans) };
    });
}

export function insertFacts(db: Db, rows: QuestionFacts[]): void {
  const insert = prepared(
    db,
    `INSERT INTO question_facts (id, dataset_id, passage_id, domain, type, question_length, passage_length, state,
      gold_length, position, overlap, unreachable, ceiling) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  for (const { question, ...facts } of rows) {
    insert.run(
      [question.id, question.datasetId, question.passageId, question.domain],
      [facts.type, facts.questionLength, facts.passageLength],
      goldValues(facts),
    );
  }
  const indexQuestion = prepared(db, 'INSERT INTO question_search (rowid, question, gold) VALUES (?, ?, ?)');
  for (const { question } of rows) indexQuestion.run(BigInt(question.id), question.text, question.answers.join('\n'));
  prepared(
    db,
    `INSERT INTO passage_search (rowid, passage) SELECT id, title || char(10) || text FROM passages p
    WHERE id IN (SELECT value FROM json_each(?)) AND NOT EXISTS (SELECT 1 FROM passage_search WHERE rowid = p.id)`,
  ).run(JSON.stringify(rows.map(({ question }) => question.passageId)));
}

const goldValues = (facts: GoldProperties | undefined): unknown[] =>
  facts
    ? [facts.state, facts.goldLength, facts.position, facts.overlap, facts.unreachable, facts.ceiling]
    : Array(6).fill(null);

export function setCorrectedFacts(db: Db, questionId: number, facts: GoldProperties | undefined): void {
  prepared(
    db,
    `UPDATE question_facts SET corrected = ?, corrected_state = ?, corrected_gold_length = ?, corrected_position = ?,
      corrected_overlap = ?, corrected_unreachable = ?, corrected_ceiling = ? WHERE id = ?`,
  ).run(Number(!!facts), goldValues(facts), questionId);
}
