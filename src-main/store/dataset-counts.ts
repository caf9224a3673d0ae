/** What corrections and rejections add to a dataset's counts. It is stored with them, so that a list reads no question. */
import type { CurrentCounts, DatasetContents } from '../contract/datasets.ts';
import type { Db } from './database.ts';
import { bumpRevision } from './revisions.ts';

type Shifts = Record<keyof CurrentCounts | 'trainable', number>;

const NO_SHIFTS: Shifts = { labelled: 0, unanswerable: 0, unlabelled: 0, trainable: 0, rejected: 0 };

/** From the JSON of a dataset's `contents`. */
export function currentCounts(json: string): DatasetContents & { current: CurrentCounts } {
  const { shifts = NO_SHIFTS, ...contents } = JSON.parse(json) as DatasetContents & { shifts?: Shifts };
  const current = {
    labelled: contents.answered + contents.unanswerable + shifts.labelled,
    unanswerable: contents.unanswerable + shifts.unanswerable,
    unlabelled: contents.unlabelled + shifts.unlabelled,
    rejected: shifts.rejected,
  };
  return { ...contents, trainable: contents.trainable + shifts.trainable, current };
}

/** `q` is the imported gold, `c` its correction and `r` its rejection. */
const shift = (test: (gold: string) => string): string =>
  `total(iif(r.question_id IS NULL, ${test('c')}, 0) - (${test('q')}))`;

const SHIFTS = `
  SELECT ${shift((gold) => `${gold}.state != 'unlabelled'`)} AS labelled,
    ${shift((gold) => `${gold}.state = 'unanswerable'`)} AS unanswerable,
    ${shift((gold) => `${gold}.state = 'unlabelled'`)} AS unlabelled,
    ${shift((gold) => `${gold}.state = 'unanswerable' OR ${gold}.spans != '[]'`)} AS trainable,
    count(r.question_id) AS rejected
  FROM (SELECT question_id AS id FROM gold_corrections UNION SELECT question_id FROM rejections) touched
  CROSS JOIN questions q ON q.id = touched.id
  LEFT JOIN gold_corrections c ON c.question_id = q.id LEFT JOIN rejections r ON r.question_id = q.id
  WHERE q.dataset_id = ?`;

/** Call it in the transaction that changes corrections or rejections. Views of datasets follow when a count moved. */
export function recountDataset(db: Db, id: number): void {
  const shifts = JSON.stringify(db.prepare(SHIFTS).get(id));
  const update = db.prepare(`
    UPDATE datasets SET contents = json_set(contents, '$.shifts', json(:shifts))
    WHERE id = :id AND ifnull(contents -> 'shifts', :none) != :shifts`);
  if (update.run({ id, shifts, none: JSON.stringify(NO_SHIFTS) }).changes > 0) bumpRevision(db, 'dataset');
}

export function datasetsOf(db: Db, questionIds: number[]): number[] {
  return db
    .prepare<[string], number>('SELECT DISTINCT dataset_id FROM questions WHERE id IN (SELECT value FROM json_each(?))')
    .pluck()
    .all(JSON.stringify(questionIds));
}
