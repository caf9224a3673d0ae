import type { NotedQuestion, Passage } from '../domain/types.ts';
import type { Db } from './database.ts';
import { QUESTION_COLUMNS, toQuestion, type QuestionRow } from './datasets.ts';
import { passageDigest } from './passages.ts';

interface StoredQuestion {
  id: number;
  passage: string;
  question: NotedQuestion;
}

export interface DatasetWriter {
  /** Gives the passage's row, which is the earlier one when the same passage has come before. */
  addPassage(passage: Passage): number;
  addQuestion(passageId: number, domain: string, question: NotedQuestion): number;
  findQuestion(key: string): StoredQuestion | undefined;
  replaceGold(id: number, question: NotedQuestion): void;
}

const goldColumns = ({ state, answers, spans, note }: NotedQuestion): (string | null)[] => [
  state,
  JSON.stringify(answers),
  JSON.stringify(spans.map(({ start, end }) => ({ start, end }))),
  note?.outcome ?? null,
  note?.message ?? null,
];

/** The statements that fill a dataset, prepared once. */
export function datasetWriter(db: Db, datasetId: number): DatasetWriter {
  const selectPassage = db
    .prepare<unknown[], number>(
      `SELECT id FROM passages INDEXED BY passages_by_digest
       WHERE dataset_id = ? AND digest = ? AND domain = ? AND title = ? AND text = ?`,
    )
    .pluck();
  const insertPassage = db.prepare(
    'INSERT INTO passages (dataset_id, digest, domain, title, text) VALUES (?, ?, ?, ?, ?)',
  );
  const hasKey = db.prepare('SELECT 1 FROM questions WHERE dataset_id = ? AND key = ?').pluck();
  const selectQuestion = db.prepare<[number, string], QuestionRow & { id: number; passage: string }>(
    `SELECT q.id, p.text AS passage, ${QUESTION_COLUMNS}
     FROM questions q JOIN passages p ON p.id = q.passage_id WHERE q.dataset_id = ? AND q.key = ?`,
  );
  const insertQuestion = db.prepare(
    `INSERT INTO questions
       (dataset_id, passage_id, domain, key, text, original, state, answers, spans, import_outcome, import_note)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const updateGold = db.prepare(
    'UPDATE questions SET state = ?, answers = ?, spans = ?, import_outcome = ?, import_note = ? WHERE id = ?',
  );
  let last: (Omit<Passage, 'questions'> & { id: number }) | undefined;
  return {
    addPassage({ domain, title, text }) {
      if (last?.text === text && last.domain === domain && last.title === title) return last.id;
      const row = [datasetId, passageDigest(text), domain, title, text];
      last = {
        domain,
        title,
        text,
        id: selectPassage.get(...row) ?? Number(insertPassage.run(...row).lastInsertRowid),
      };
      return last.id;
    },
    addQuestion(passageId, domain, question) {
      const { key, text, original = null } = question;
      const row = [datasetId, passageId, domain, key, text, original, ...goldColumns(question)];
      return Number(insertQuestion.run(...row).lastInsertRowid);
    },
    findQuestion(key) {
      // Nearly every key is new, and this says so five times as fast.
      if (!hasKey.get(datasetId, key)) return undefined;
      const row = selectQuestion.get(datasetId, key);
      return row && { id: row.id, passage: row.passage, question: toQuestion(row) };
    },
    replaceGold: (id, question) => void updateGold.run(...goldColumns(question), id),
  };
}
