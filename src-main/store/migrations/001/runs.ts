import { itemTable } from './items.ts';

export const runTables = `
${itemTable(
  'runs',
  `dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  model_id INTEGER REFERENCES models ON DELETE SET NULL`,
)}
`;
