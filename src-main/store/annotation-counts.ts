import type { TagCount } from '../contract/annotations.ts';
import { listTags } from './annotations.ts';
import type { Slice } from './slices/slice.ts';

export function countReviewed(slice: Slice): number {
  return slice.select<number>('count(*)', 'AND f.id IN (SELECT question_id FROM reviews)').pluck().get()!;
}

export function countTags(slice: Slice): TagCount[] {
  const { db, answers } = slice;
  const ofRuns = `(run_id IS NULL OR run_id IN (${answers.map(({ runId }) => runId).join(', ')}))`;
  const carries = (run: string | number): string =>
    `count(*) FILTER (WHERE EXISTS (SELECT 1 FROM taggings WHERE question_id = f.id AND tag_id = :tag AND run_id IS ${run}))`;
  const columns = [
    'count(*)',
    carries('NULL'),
    ...answers.map(({ runId }) => carries(runId)),
    ...answers.map(({ em }) => `count(*) FILTER (WHERE ${em} = 0)`),
  ];
  const tagged = `AND f.id IN (SELECT question_id FROM taggings WHERE tag_id = :tag AND ${ofRuns})`;
  const select = db.prepare<[object], number[]>(slice.sql(columns.join(', '), tagged)).raw();
  return listTags(db).map(({ id, name, description }) => {
    const [questions, onQuestion, ...perRun] = select.get({ ...slice.parameters, tag: id })!;
    const [onAnswer, wrong] = [perRun.slice(0, answers.length), perRun.slice(answers.length)];
    return { id, name, description, questions, onQuestion, onAnswer, wrong };
  });
}
