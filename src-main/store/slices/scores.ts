import type { Kind } from '../../domain/kinds.ts';
import type { QuestionState } from '../../domain/types.ts';
import type { Slice } from './slice.ts';

export type ScoreSum = 'em' | 'f1' | 'near' | 'adjudicatedEm' | 'adjudicatedF1' | 'ceiling' | 'reachable';

export interface ScoreGroup extends Record<ScoreSum, number> {
  domain: string;
  state: QuestionState;
  kind: Kind | null;
  questions: number;
  missing: number;
}

/** Sums for the slice's first run, by domain, state and kind, in the dataset's order. */
export function scoreGroups(slice: Slice): ScoreGroup[] {
  const { domain, state, ceiling, unreachable } = slice.question;
  const { em, f1, near, adjudicatedEm, adjudicatedF1, missing, kind } = slice.answers[0];
  const sums = { em, f1, near, adjudicatedEm, adjudicatedF1, missing, ceiling, reachable: `${unreachable} IS NULL` };
  const totals = Object.entries(sums).map(([name, sql]) => `total(${sql}) AS ${name}`);
  return slice
    .select<ScoreGroup>(
      `${domain} AS domain, ${state} AS state, ${kind} AS kind, count(*) AS questions, ${totals.join(', ')}`,
      'GROUP BY 1, 2, 3 ORDER BY min(f.id)',
    )
    .all();
}
