import { itemTable } from './items.ts';

/** Lengths count code points, offsets count UTF-16 units, and scores and shares run from 0 to 1. */
export const runTables = `
${itemTable(
  'runs',
  `dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  model_id INTEGER REFERENCES models ON DELETE SET NULL,
  answered INTEGER NOT NULL DEFAULT 0,
  missing INTEGER NOT NULL DEFAULT 0,
  -- Predictions for ids that the dataset does not have.
  unknown INTEGER NOT NULL DEFAULT 0,
  -- Means against the imported gold; null when there is none.
  em REAL,
  f1 REAL`,
)}
CREATE INDEX runs_by_dataset ON runs (dataset_id);
CREATE INDEX runs_by_model ON runs (model_id);

-- One row for every question of every run. The id is (run << 32) + question: a run's answers then lie together in
-- the questions' order, and SQLite joins them by stepping to the next row, with no search and no index to write.
CREATE TABLE answers (
  id INTEGER PRIMARY KEY,
  -- Against the imported gold; null for an unlabelled question.
  em INTEGER,
  f1 REAL,
  -- Empty for "no answer", and when the prediction is missing.
  text TEXT NOT NULL,
  normalized TEXT NOT NULL,
  length INTEGER NOT NULL,
  kind TEXT,
  near REAL,
  confidence REAL,
  missing INTEGER NOT NULL,
  span_start INTEGER,
  span_end INTEGER,
  first_sentence INTEGER,
  last_sentence INTEGER,
  -- How often an answer without offsets occurs in the passage; null when it came with them.
  occurrences INTEGER,
  -- Derived from the annotations: whether a verdict accepts it, and its scores when the gold is corrected.
  accepted INTEGER NOT NULL DEFAULT 0,
  corrected INTEGER NOT NULL DEFAULT 0,
  corrected_em INTEGER,
  corrected_f1 REAL,
  corrected_kind TEXT,
  corrected_near REAL
) STRICT;

-- JSON: the n-best list of the answer with the same id. Kept apart, so that scans of answers stay short.
CREATE TABLE candidates (id INTEGER PRIMARY KEY, nbest TEXT NOT NULL) STRICT;

CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
  DELETE FROM answers WHERE id >= old.id << 32 AND id < (old.id + 1) << 32;
  DELETE FROM candidates WHERE id >= old.id << 32 AND id < (old.id + 1) << 32;
END;

-- What filters need of a question, in one narrow row. Every slice scans this table.
CREATE TABLE question_facts (
  id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
  dataset_id INTEGER NOT NULL,
  passage_id INTEGER NOT NULL,
  domain TEXT NOT NULL,
  type TEXT NOT NULL,
  question_length INTEGER NOT NULL,
  passage_length INTEGER NOT NULL,
  state TEXT NOT NULL,
  gold_length INTEGER,
  position REAL,
  overlap REAL,
  unreachable TEXT,
  ceiling REAL,
  corrected INTEGER NOT NULL DEFAULT 0,
  corrected_state TEXT,
  corrected_gold_length INTEGER,
  corrected_position REAL,
  corrected_overlap REAL,
  corrected_unreachable TEXT,
  corrected_ceiling REAL
) STRICT;
CREATE INDEX question_facts_by_dataset ON question_facts (dataset_id);

CREATE VIRTUAL TABLE question_search USING fts5 (
  question, gold, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE passage_search USING fts5 (
  passage, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER question_removed AFTER DELETE ON questions BEGIN DELETE FROM question_search WHERE rowid = old.id; END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN DELETE FROM passage_search WHERE rowid = old.id; END;

CREATE TABLE slices (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, query TEXT NOT NULL) STRICT;
`;
