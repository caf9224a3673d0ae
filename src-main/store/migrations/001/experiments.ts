export const experimentTables = `
CREATE TABLE experiments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  created_at INTEGER NOT NULL DEFAULT (unixepoch() * 1000),
  -- JSON: the experiment with its defaults, the rows that it expanded to, and what its names meant at the time.
  spec TEXT NOT NULL,
  set_ups TEXT NOT NULL,
  inputs TEXT NOT NULL
) STRICT;

-- A trial is done when it has all its runs. It keeps its own figures, which outlive its models.
CREATE TABLE trials (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
  set_up INTEGER NOT NULL,
  seed INTEGER,
  failure TEXT,
  model_id INTEGER REFERENCES models ON DELETE SET NULL,
  run_count INTEGER,
  steps INTEGER NOT NULL DEFAULT 0,
  best_step INTEGER,
  seconds REAL NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX trials_by_experiment ON trials (experiment_id, set_up, ifnull(seed, -1));
CREATE INDEX trials_by_model ON trials (model_id);

CREATE TABLE trial_runs (
  trial_id INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
  -- Among the experiment's evaluation sets.
  position INTEGER NOT NULL,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  picked INTEGER NOT NULL,
  PRIMARY KEY (trial_id, position)
) STRICT;
CREATE INDEX trial_runs_by_run ON trial_runs (run_id);

-- What experiments have made, by a hash of all that went into it, so that equal work is done once.
CREATE TABLE experiment_work (
  key TEXT PRIMARY KEY,
  experiment_id INTEGER REFERENCES experiments ON DELETE SET NULL,
  dataset_id INTEGER REFERENCES datasets ON DELETE CASCADE,
  model_id INTEGER REFERENCES models ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE
) STRICT;
CREATE INDEX work_by_experiment ON experiment_work (experiment_id);
CREATE INDEX work_by_dataset ON experiment_work (dataset_id);
CREATE INDEX work_by_model ON experiment_work (model_id);
CREATE INDEX work_by_run ON experiment_work (run_id);
`;
