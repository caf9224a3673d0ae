import { itemTable } from './items.ts';

export const modelTables = `
${itemTable(
  'models',
  `parent_id INTEGER REFERENCES models ON DELETE SET NULL,
  dataset_id INTEGER REFERENCES datasets ON DELETE SET NULL,
  -- The set that picked the checkpoint.
  validation_id INTEGER REFERENCES datasets ON DELETE SET NULL,
  -- The checkpoint's size on disk; 0 once its files are dropped.
  bytes INTEGER NOT NULL DEFAULT 0,
  -- JSON: steps, time and best scores; then, last because it is long, each loss and evaluation.
  summary TEXT NOT NULL DEFAULT '{}',
  curves TEXT NOT NULL DEFAULT '{}'`,
)}
CREATE INDEX models_by_parent ON models (parent_id);
CREATE INDEX models_by_dataset ON models (dataset_id);
CREATE INDEX models_by_validation ON models (validation_id);
`;
