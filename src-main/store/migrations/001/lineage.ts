export const lineageTables = `
-- What an augmentation achieved, as JSON. Its recipe is in the dataset's origin.
CREATE TABLE augmentations (dataset_id INTEGER PRIMARY KEY REFERENCES datasets ON DELETE CASCADE, outcome TEXT NOT NULL) STRICT;

-- How a generated question was made from its original (questions.original).
CREATE TABLE variants (
  question_id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
  technique TEXT NOT NULL,
  -- JSON: {question, passage}, each a list of {start, end, text, from?} on the original, in UTF-16 units.
  edits TEXT NOT NULL
) STRICT;

-- Generated questions that the user turned down. They are not trained on, exported or counted in a robustness test.
CREATE TABLE rejections (question_id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE) STRICT;

-- Translations and nearest neighbours. The source names the model or vector file; a null output means "none".
CREATE TABLE lookups (source TEXT NOT NULL, input TEXT NOT NULL, output TEXT, PRIMARY KEY (source, input)) STRICT;
`;
