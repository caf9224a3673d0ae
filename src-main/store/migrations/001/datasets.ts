import { itemTable } from './items.ts';

export const datasetTables = `
${itemTable(
  'datasets',
  `scoring TEXT NOT NULL DEFAULT 'squad1' CHECK (scoring IN ('squad1', 'squad2')),
  parent_id INTEGER REFERENCES datasets ON DELETE SET NULL,
  fingerprint TEXT NOT NULL DEFAULT '',
  -- JSON: how many passages and questions of each kind it holds, and its domains.
  contents TEXT NOT NULL DEFAULT '{}'`,
)}
CREATE INDEX datasets_by_parent ON datasets (parent_id);

CREATE TABLE passages (
  id INTEGER PRIMARY KEY,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  domain TEXT NOT NULL,
  title TEXT NOT NULL,
  -- The first 48 bits of the text's SHA-1, to find a passage that comes again.
  digest INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_dataset ON passages (dataset_id);
CREATE INDEX passages_by_digest ON passages (dataset_id, digest);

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
  -- The import report: what became of a gold answer that was not where its file said, and why.
  import_outcome TEXT CHECK (import_outcome IN ('repaired', 'flagged')),
  import_note TEXT,
  UNIQUE (dataset_id, key)
) STRICT;
CREATE INDEX questions_by_passage ON questions (passage_id);
CREATE INDEX questions_by_dataset ON questions (dataset_id);
`;
