/**
 * The table of datasets, models or runs, with the columns that all three share. A row is written as
 * 'building' by its owner process, and only 'ready' rows are ever shown.
 */
export const itemTable = (table: string, columns: string): string => `
CREATE TABLE ${table} (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'building' CHECK (state IN ('building', 'ready', 'deleted')),
  owner TEXT,
  created_at INTEGER NOT NULL DEFAULT (unixepoch() * 1000),
  deleted_at INTEGER,
  -- JSON: what it was made from.
  origin TEXT NOT NULL,
  ${columns}
) STRICT;
CREATE UNIQUE INDEX ${table}_by_name ON ${table} (name) WHERE state != 'deleted';
`;
