import type { Kind } from '../../domain/kinds.ts';
import type { QuestionState } from '../../domain/types.ts';
import type { Slice } from './slice.ts';

const SCORES = [
  'em',
  'f1',
  'near',
  'contains',
  'recall',
  'adjudicatedEm',
  'adjudicatedF1',
  'adjudicatedContains',
] as const;
const COUNTS = ['missing', 'notSpan', 'unjudged', 'refused', 'length'] as const;

export type ScoreSum = (typeof SCORES)[number] | 'ceiling' | 'reachable';
export type AnswerCount = (typeof COUNTS)[number];

export interface ScoreGroup extends Record<ScoreSum | AnswerCount, number> {
  domain: string;
  state: QuestionState;
  kind: Kind | null;
  questions: number;
}

/** Sums for the slice's first run, by domain, state and kind, in the dataset's order. */
export function scoreGroups(slice: Slice): ScoreGroup[] {
  const { domain, state, ceiling, unreachable } = slice.question;
  const [answer] = slice.answers;
  const sums = [
    ...[...SCORES, ...COUNTS].map((name) => [name, answer[name]]),
    ['ceiling', ceiling],
    ['reachable', `${unreachable} IS NULL`],
  ];
  const totals = sums.map(([name, sql]) => `total(${sql}) AS ${name}`);
  return slice
    .select<ScoreGroup>(
      `${domain} AS domain, ${state} AS state, ${answer.kind} AS kind, count(*) AS questions, ${totals.join(', ')}`,
      'GROUP BY 1, 2, 3 ORDER BY min(f.id)',
    )
    .all();
}
