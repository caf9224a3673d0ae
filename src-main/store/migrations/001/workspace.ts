export const workspaceTables = `
CREATE TABLE revisions (topic TEXT PRIMARY KEY, revision INTEGER NOT NULL) STRICT;

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  input TEXT NOT NULL,
  heavy INTEGER NOT NULL,
  resumable INTEGER NOT NULL,
  position INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'queued'
    CHECK (state IN ('queued', 'running', 'paused', 'done', 'failed', 'cancelled')),
  -- The state that some process has asked a running job to stop in.
  stop TEXT CHECK (stop IN ('paused', 'cancelled')),
  -- The only process that may run it.
  owner TEXT NOT NULL,
  progress TEXT,
  result TEXT,
  failure TEXT,
  started_at INTEGER,
  ended_at INTEGER
) STRICT;
`;
