/** What the order "label next" reads. */
import type { RunAnswers } from '../../domain/label-next.ts';
import { questionColumns, type AnswerColumns } from './columns.ts';
import type { Slice } from './slice.ts';

/** Of the whole dataset, in its order. */
function column<Value>(slice: Slice, sql: string, isImportedUnlabelled = true): Value[] {
  const where = `f.dataset_id = ${slice.dataset.id} AND (f.state = 'unlabelled') = ${isImportedUnlabelled} ORDER BY f.id`;
  return slice.db.prepare<[], Value>(slice.sqlWhere(sql, where)).pluck().all();
}

/** The dataset's questions that came without a gold, and those that came with one. */
export const importedQuestions = (
  slice: Slice,
): Record<'unlabelled' | 'labelled', Record<'ids' | 'passageIds', number[]>> => ({
  unlabelled: { ids: column(slice, 'f.id'), passageIds: column(slice, 'f.passage_id') },
  labelled: { ids: column(slice, 'f.id', false), passageIds: column(slice, 'f.passage_id', false) },
});

export const unlabelledTexts = (slice: Slice): string[] => column(slice, 'q.text');

export const unlabelledAnswers = (slice: Slice, { missing, normalized, confidence }: AnswerColumns): RunAnswers => ({
  normalized: column(slice, `iif(${missing}, NULL, ${normalized})`),
  confidence: column(slice, confidence),
});

/** Changes when the dataset gains or loses a question. */
export function questionsStamp({ db, dataset }: Slice): string {
  const select = db.prepare<[number], string>(
    `SELECT count(*) || ' ' || total(id) FROM question_facts WHERE dataset_id = ?`,
  );
  return select.pluck().get(dataset.id)!;
}

/** Those of the slice that have no gold now, whichever gold it scores against, less the rejected variants. */
export function stillUnlabelled(slice: Slice): number[] {
  const tail = `AND ${questionColumns(true).state} = 'unlabelled' AND +f.id NOT IN (SELECT question_id FROM rejections)`;
  return slice.select<number>('f.id', tail).pluck().all();
}
