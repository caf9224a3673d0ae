/** The columns of the comparison CSV. */
import type { CsvColumn } from '../../contract/slices.ts';
import { goldSql, type AnswerColumns } from './columns.ts';
import { metaCellSql } from './meta.ts';
import type { Slice } from './slice.ts';

export interface TableColumn {
  header: string;
  sql: string;
  /** The value is a UTF-16 offset into the passage. */
  isOffset?: boolean;
}

type Columns = Partial<Record<CsvColumn, TableColumn[]>>;

const offsets = (prefix: string, start: string, end: string): TableColumn[] => [
  { header: `${prefix} start`, sql: start, isOffset: true },
  { header: `${prefix} end`, sql: end, isOffset: true },
];

const tagsSql = (runId: number | null): string =>
  `(SELECT group_concat(name, ' ' ORDER BY position) FROM taggings JOIN tags ON tags.id = tag_id
    WHERE question_id = f.id AND run_id IS ${runId})`;

const noteSql = (runId: number | null): string =>
  `(SELECT text FROM notes WHERE question_id = f.id AND run_id IS ${runId})`;

function ofQuestion(slice: Slice): Columns {
  const spans = goldSql(slice, 'spans');
  const golds = `SELECT DISTINCT value FROM json_each(${goldSql(slice, 'answers')})`;
  return {
    id: [{ header: 'id', sql: 'q.key' }],
    domain: [{ header: 'domain', sql: 'f.domain' }],
    question: [{ header: 'question', sql: 'q.text' }],
    gold: [{ header: 'gold', sql: `(SELECT group_concat(value, ' | ') FROM (${golds}))` }],
    'gold-offsets': offsets('gold', `${spans} ->> '$[0].start'`, `${spans} ->> '$[0].end'`),
    qtype: [{ header: 'question type', sql: 'f.type' }],
    passage: [{ header: 'passage', sql: '(SELECT text FROM passages WHERE id = f.passage_id)' }],
    title: [{ header: 'title', sql: '(SELECT title FROM passages WHERE id = f.passage_id)' }],
    tags: [{ header: 'tags', sql: tagsSql(null) }],
    notes: [{ header: 'note', sql: noteSql(null) }],
  };
}

function ofAnswer(run: string, answer: AnswerColumns): Columns {
  const column = (suffix: string, sql: string): TableColumn => ({ header: `${run} ${suffix}`, sql });
  const { alias, runId } = answer;
  return {
    answers: [column('answer', answer.text)],
    scores: [column('EM', `100 * ${answer.em}`), column('F1', `round(100 * ${answer.f1}, 10)`)],
    near: [column('near match', `round(100 * ${answer.near}, 10)`)],
    contains: [
      column('contains', `100 * ${answer.contains}`),
      column('token recall', `round(100 * ${answer.recall}, 10)`),
    ],
    lengths: [column('answer length', answer.length)],
    refusals: [column('refusal', answer.refusal)],
    kinds: [column('kind', answer.kind)],
    offsets: [
      ...offsets(run, `${alias}.span_start`, `${alias}.span_end`),
      column('occurrences', `${alias}.occurrences`),
    ],
    confidence: [column('confidence', answer.confidence)],
    verdicts: [column('accepted', answer.accepted)],
    tags: [column('tags', tagsSql(runId))],
    notes: [column('note', noteSql(runId))],
  };
}

/** The question's columns, then each run's together, then the metadata. */
export function tableColumns(slice: Slice, chosen: CsvColumn[]): TableColumn[] {
  const meta = slice.meta.map((field) => ({ header: `meta.${field.name}`, sql: metaCellSql(field) }));
  return [
    ofQuestion(slice),
    ...slice.answers.map((answer, index) => ofAnswer(slice.runs[index].name, answer)),
    { meta },
  ]
    .flatMap((columns) => Object.entries(columns))
    .flatMap(([name, columns]) => (chosen.includes(name as CsvColumn) ? columns : []));
}
