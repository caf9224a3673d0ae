import type { Db } from './database.ts';

/** The input of the training or prediction that was queued last, from the window or the command line. */
export function lastInputOf<Input>(db: Db, jobKind: 'train' | 'predict'): Input | undefined {
  const text = db.prepare<[string], string>('SELECT input FROM last_choices WHERE job_kind = ?').pluck().get(jobKind);
  return text === undefined ? undefined : (JSON.parse(text) as Input);
}
