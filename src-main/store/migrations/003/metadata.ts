export const metadataChanges = `
CREATE TABLE meta_fields (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  name TEXT NOT NULL,
  -- Its place among the dataset's fields, which a field that replaces it takes over.
  position INTEGER NOT NULL DEFAULT 0,
  type TEXT NOT NULL DEFAULT 'text' CHECK (type IN ('number', 'boolean', 'date', 'list', 'text')),
  -- JSON: its first values, for completion.
  summary TEXT NOT NULL DEFAULT '{}',
  -- The process that is filling or emptying it. Until then nobody else sees it.
  owner TEXT
) STRICT;
CREATE UNIQUE INDEX meta_fields_by_name ON meta_fields (dataset_id, name) WHERE owner IS NULL;
CREATE INDEX meta_fields_by_owner ON meta_fields (owner) WHERE owner IS NOT NULL;

-- The id is (field << 32) + question, so that a field is joined as a run's answers are.
CREATE TABLE meta_values (
  id INTEGER PRIMARY KEY,
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  -- What filters compare, unless the field is text: a number, 1 or 0, an ISO date, or a JSON list of keys.
  typed ANY,
  -- What they compare of a text, where that is not the text itself.
  key TEXT,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX meta_values_by_question ON meta_values (question_id);
`;
