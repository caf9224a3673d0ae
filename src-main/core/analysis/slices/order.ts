import type { Order } from '../../../contract/slices.ts';
import type { Db } from '../../../store/database.ts';
import { readRevisions } from '../../../store/revisions.ts';
import { orderSql } from '../../../store/slices/questions.ts';
import type { Slice } from '../../../store/slices/slice.ts';
import { labelNext } from './label-next.ts';

const LISTS_KEPT = 8;

const recent = new WeakMap<Db, Map<string, number[]>>();

/**
 * The ids of a slice's questions in order. The last few lists are kept, so that scrolling, stepping and going back
 * filter nothing again. Not for use inside a write, whose revision is counted before its changes are made.
 */
export function orderedIds(slice: Slice, order: Order): number[] {
  const orderBy = orderSql(slice, order);
  const sql = slice.sql(orderBy);
  const revisions = readRevisions(slice.db);
  const rankedBy = order === 'label-next' && slice.runs;
  const key = JSON.stringify([sql, slice.parameters, rankedBy, slice.topics.map((topic) => revisions.get(topic))]);

  const lists = recent.get(slice.db) ?? new Map<string, number[]>();
  const ids = lists.get(key) ?? (rankedBy ? labelNext(slice) : slice.questionIds(orderBy));
  lists.delete(key);
  recent.set(slice.db, lists.set(key, ids));
  if (lists.size > LISTS_KEPT) lists.delete(lists.keys().next().value!);
  return ids;
}
