export const upkeepChanges = `
-- Files and model folders that were read into the workspace. No export replaces one, even once its item is gone.
CREATE TABLE imported_files (
  path TEXT PRIMARY KEY,
  -- Ends the sentence "It was imported as".
  imported_as TEXT NOT NULL,
  -- Tells the same file after a move. Null for a folder, and for what format 1 imported.
  stamp TEXT
) STRICT;
INSERT OR IGNORE INTO imported_files (path, imported_as)
  SELECT f.value ->> 'path', 'the dataset "' || d.name || '"'
    FROM datasets d, json_each(d.origin, '$.files') f WHERE f.type = 'object'
  UNION ALL SELECT origin ->> 'file', 'the run "' || name || '"' FROM runs
  UNION ALL SELECT origin ->> '$.recipe.vectors', 'word vectors' FROM datasets
  UNION ALL SELECT origin ->> '$.from.name', 'a model' FROM models WHERE origin ->> '$.from.kind' = 'folder'
  UNION ALL SELECT m.value ->> 'name', 'a model'
    FROM runs r, json_each(r.origin, '$.models') m WHERE m.type = 'object' AND m.value ->> 'kind' = 'folder'
  UNION ALL SELECT value ->> 1, 'a model' FROM experiments, json_each(inputs, '$.models')
    WHERE json_type(value, '$[1]') = 'text' AND (value ->> 1 GLOB '/*' OR value ->> 1 GLOB '?:*');

-- Folders outside the workspace in which a process may have a half-written export or backup, named by its token.
CREATE TABLE partial_files (
  folder TEXT NOT NULL,
  token TEXT NOT NULL,
  owner TEXT NOT NULL,
  PRIMARY KEY (owner, folder)
) STRICT;

-- Names that a job will give. They are taken for as long as it is queued, running or paused.
CREATE TABLE reserved_names (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (job_id, kind, name)
) STRICT;
INSERT INTO reserved_names
  SELECT id, CASE kind WHEN 'train' THEN 'model' WHEN 'robustness' THEN 'dataset' ELSE 'run' END, input ->> 'name'
  FROM jobs WHERE kind IN ('train', 'predict', 'rerun', 'robustness') AND state IN ('queued', 'running', 'paused');
`;
