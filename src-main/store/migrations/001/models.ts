import { itemTable } from './items.ts';

export const modelTables = `
${itemTable('models', `parent_id INTEGER REFERENCES models ON DELETE SET NULL`)}
`;
