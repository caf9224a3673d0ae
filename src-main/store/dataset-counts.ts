/** What corrections and rejections add to a dataset's counts. It is stored with them, so that a list reads no question. */
import type { CurrentCounts, DatasetContents } from '../contract/datasets.ts';
import type { Db } from './database.ts';
import { bumpRevision } from './revisions.ts';
import { prepared } from './statements.ts';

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

/** `touched` is SQL for question ids. */
const shiftsOf = (touched: string): string => `
  SELECT ${shift((gold) => `${gold}.state != 'unlabelled'`)} AS labelled,
    ${shift((gold) => `${gold}.state = 'unanswerable'`)} AS unanswerable,
    ${shift((gold) => `${gold}.state = 'unlabelled'`)} AS unlabelled,
    ${shift((gold) => `${gold}.state = 'unanswerable' OR ${gold}.spans != '[]'`)} AS trainable,
    count(r.question_id) AS rejected
  FROM (${touched}) touched
  CROSS JOIN questions q ON q.id = touched.id
  LEFT JOIN gold_corrections c ON c.question_id = q.id LEFT JOIN rejections r ON r.question_id = q.id`;

const DATASET_SHIFTS = `${shiftsOf('SELECT question_id AS id FROM gold_corrections UNION SELECT question_id FROM rejections')}
  WHERE q.dataset_id = ?`;

const QUESTION_SHIFTS = `${shiftsOf('SELECT ? AS id')} WHERE c.question_id IS NOT NULL OR r.question_id IS NOT NULL`;

/** Views of datasets follow when a count moved. */
function saveShifts(db: Db, id: number, shifts: Shifts): void {
  const { changes } = prepared(
    db,
    `UPDATE datasets SET contents = json_set(contents, '$.shifts', json(:shifts))
    WHERE id = :id AND ifnull(contents -> 'shifts', :none) != :shifts`,
  ).run({ id, shifts: JSON.stringify(shifts), none: JSON.stringify(NO_SHIFTS) });
  if (changes > 0) bumpRevision(db, 'dataset');
}

/** Call it in the transaction that changes corrections or rejections. It reads all of them. */
export function recountDataset(db: Db, id: number): void {
  saveShifts(db, id, prepared<[number], Shifts>(db, DATASET_SHIFTS).get(id)!);
}

/** Changes one question's correction or rejection, and its dataset's counts with it. It reads no other question. */
export function keepingCounts(db: Db, questionId: number, change: () => void): void {
  const read = (): Shifts => prepared<[number], Shifts>(db, QUESTION_SHIFTS).get(questionId)!;
  const before = read();
  change();
  const after = read();
  const moved = (Object.keys(NO_SHIFTS) as (keyof Shifts)[]).filter((count) => before[count] !== after[count]);
  if (moved.length === 0) return;
  const dataset = prepared<[number], { id: number; shifts: string | null }>(
    db,
    `SELECT id, contents -> 'shifts' AS shifts FROM datasets WHERE id = (SELECT dataset_id FROM questions WHERE id = ?)`,
  ).get(questionId)!;
  const shifts: Shifts = dataset.shifts ? JSON.parse(dataset.shifts) : { ...NO_SHIFTS };
  for (const count of moved) shifts[count] += after[count] - before[count];
  saveShifts(db, dataset.id, shifts);
}
