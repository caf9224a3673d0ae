import { itemTable } from './items.ts';

export const datasetTables = `
${itemTable(
  'datasets',
  `scoring TEXT NOT NULL DEFAULT 'squad1' CHECK (scoring IN ('squad1', 'squad2')),
  parent_id INTEGER REFERENCES datasets ON DELETE SET NULL`,
)}

CREATE TABLE passages (
  id INTEGER PRIMARY KEY,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  title TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_dataset ON passages (dataset_id);

CREATE TABLE questions (
  id INTEGER PRIMARY KEY,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
  key TEXT NOT NULL,
  domain TEXT NOT NULL,
  text TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('answered', 'unanswerable', 'unlabelled')),
  -- JSON: the accepted texts, and their spans as {start, end} in UTF-16 units.
  answers TEXT NOT NULL,
  spans TEXT NOT NULL,
  original TEXT,
  UNIQUE (dataset_id, key)
) STRICT;
CREATE INDEX questions_by_passage ON questions (passage_id);
`;
