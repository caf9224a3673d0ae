/** What users say about questions and answers. It lies beside the imported data, which it never changes. */
export const annotationTables = `
CREATE TABLE tags (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Lower case and without spaces, so that a query can name it.
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  position INTEGER NOT NULL
) STRICT;
INSERT INTO tags (position, name, description) VALUES
  (1, 'distractor', 'A similar phrase elsewhere in the passage drew the answer'),
  (2, 'coreference', 'A pronoun or another name for the same thing must be resolved'),
  (3, 'paraphrase', 'The question and the passage say it in different words'),
  (4, 'multi-sentence', 'The evidence is spread over several sentences'),
  (5, 'outside-knowledge', 'The passage alone is not enough'),
  (6, 'bad-gold', 'The gold answer is wrong or incomplete'),
  (7, 'ambiguous-question', 'The question has more than one fair reading'),
  (8, 'wrong-entity', 'The right kind of thing, but not the right one'),
  (9, 'far-too-long', 'The span holds much more than the answer'),
  (10, 'more-specific', 'The answer says more than the gold'),
  (11, 'less-specific', 'The answer says less than the gold'),
  (12, 'article', 'The answers differ by one article');

-- In taggings and notes, a null run means the question itself.
CREATE TABLE taggings (
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  tag_id INTEGER NOT NULL REFERENCES tags ON DELETE CASCADE
) STRICT;
CREATE UNIQUE INDEX taggings_by_question ON taggings (question_id, tag_id, ifnull(run_id, 0));
CREATE INDEX taggings_by_tag ON taggings (tag_id, question_id, run_id);
CREATE INDEX taggings_by_run ON taggings (run_id);

CREATE TABLE notes (
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  text TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX notes_by_question ON notes (question_id, ifnull(run_id, 0));
CREATE INDEX notes_by_run ON notes (run_id);

-- An acceptable answer. It names no run, so it holds for every answer that normalises to the same text.
CREATE TABLE verdicts (
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  normalized TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (question_id, normalized)
) STRICT, WITHOUT ROWID;

-- The whole corrected gold, in the form of the question's own columns.
CREATE TABLE gold_corrections (
  question_id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
  state TEXT NOT NULL CHECK (state IN ('answered', 'unanswerable', 'unlabelled')),
  answers TEXT NOT NULL,
  spans TEXT NOT NULL
) STRICT;

CREATE TABLE reviews (question_id INTEGER PRIMARY KEY REFERENCES questions ON DELETE CASCADE) STRICT;

-- The undo history: a step is one act of the user, and its changes are the values that it replaced.
CREATE TABLE annotation_steps (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  label TEXT NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE annotation_changes (
  id INTEGER PRIMARY KEY,
  step_id INTEGER NOT NULL REFERENCES annotation_steps ON DELETE CASCADE,
  kind TEXT NOT NULL,
  question_id INTEGER REFERENCES questions ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  key TEXT NOT NULL,
  before TEXT,
  after TEXT
) STRICT;
CREATE INDEX annotation_changes_by_step ON annotation_changes (step_id);
CREATE INDEX annotation_changes_by_question ON annotation_changes (question_id);
CREATE INDEX annotation_changes_by_run ON annotation_changes (run_id);
`;
