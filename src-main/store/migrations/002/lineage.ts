/** A mark (domain/marks.ts) stands for a text, so what is known by marks outlives datasets and models. */
export const lineageChanges = `
CREATE TABLE passage_marks (
  id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
  dataset_id INTEGER NOT NULL,
  mark INTEGER NOT NULL
) STRICT;
CREATE INDEX passage_marks_by_dataset ON passage_marks (dataset_id);

-- A passage or question that was made from another. Following the sources ends at the root of its family.
CREATE TABLE kinship (mark INTEGER PRIMARY KEY, source INTEGER NOT NULL) STRICT;

-- The marks are 64-bit floats. Many trainings share one set.
CREATE TABLE question_sets (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, marks BLOB NOT NULL) STRICT;

-- What a model saw. The row stays when the model goes, since its descendants and copies of its weights still know it.
CREATE TABLE trainings (
  model_id INTEGER PRIMARY KEY,
  -- The training that it started from, by name or as a copy of its weights.
  parent_id INTEGER,
  -- The digest of its weights; null until it is needed, for a model of format 1.
  weights TEXT,
  learnt INTEGER NOT NULL REFERENCES question_sets,
  picked_on INTEGER REFERENCES question_sets,
  checkpoints_tried INTEGER NOT NULL
) STRICT;

-- The questions of a run that a model behind it learnt from.
CREATE TABLE trained_on (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  question_id INTEGER NOT NULL,
  PRIMARY KEY (run_id, question_id)
) STRICT, WITHOUT ROWID;
ALTER TABLE runs ADD COLUMN trained_on INTEGER NOT NULL DEFAULT 0;
-- Among how many checkpoints this dataset picked; 0 when it picked none.
ALTER TABLE runs ADD COLUMN checkpoints_tried REAL NOT NULL DEFAULT 0;

-- The workspace's models that predicted a run, or the runs that voted for it.
CREATE TABLE run_members (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('model', 'run')),
  member_id INTEGER NOT NULL,
  PRIMARY KEY (run_id, kind, member_id)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO run_members
  SELECT runs.id, 'model', value ->> 'id' FROM runs, json_each(origin, '$.models') WHERE value ->> 'kind' = 'workspace'
  UNION ALL SELECT runs.id, 'run', value ->> 'id' FROM runs, json_each(origin, '$.runs');

-- The stamp is what the file system said of the file when it was read.
CREATE TABLE file_digests (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL) STRICT;

-- Items of format 1, in the order that the core works out their lineage when it opens the workspace.
CREATE TABLE untraced (position INTEGER PRIMARY KEY, kind TEXT NOT NULL, id INTEGER NOT NULL) STRICT;
INSERT INTO untraced (kind, id) SELECT 'dataset', id FROM datasets WHERE state != 'building' ORDER BY id;
INSERT INTO untraced (kind, id) SELECT 'model', id FROM models WHERE state != 'building' ORDER BY id;
INSERT INTO untraced (kind, id) SELECT 'run', id FROM runs WHERE state != 'building' ORDER BY id;
`;
