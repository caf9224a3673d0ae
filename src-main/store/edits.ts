import type { Gold } from '../domain/explain.ts';
import { readCorrections } from './corrections.ts';
import type { Db } from './database.ts';
import { rejectedKeys } from './rejections.ts';

/** What the user has changed in a dataset, by question key, as it stood at one moment. */
export interface DatasetEdits {
  corrections: [key: string, gold: Gold][];
  rejected: string[];
}

export const readEdits = (db: Db, datasetId: number): DatasetEdits => ({
  corrections: [...readCorrections(db, datasetId)],
  rejected: rejectedKeys(db, datasetId),
});
