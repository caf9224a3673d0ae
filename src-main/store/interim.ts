import { transaction, type Db } from './database.ts';

/**
 * A transaction that does not wait for the disk. The log is written in order, so the next ordinary transaction takes
 * this one to the disk too. A power cut before that undoes it whole.
 */
export function interimTransaction<Result>(db: Db, work: () => Result): Result {
  db.exec('PRAGMA synchronous = NORMAL');
  try {
    return transaction(db, work);
  } finally {
    db.exec('PRAGMA synchronous = FULL');
  }
}
