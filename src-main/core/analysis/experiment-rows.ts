/** Rows that are picked out of an experiment's table, as runs to compare. */
import type { Results } from '../../contract/experiment-results.ts';
import type { Selection } from '../../contract/slices.ts';
import { term } from '../../domain/query/syntax.ts';
import { amongFor } from '../../domain/statistics/family.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { openComparedRuns } from './report/compared-runs.ts';
import { testOf } from './report/pairs.ts';

type Opened = Pick<Selection, 'runIds' | 'query'>;

/** The first seed stands for its row, since the best would flatter it. The query keeps the table's verdicts. */
export function openRows(workspace: Workspace, results: Results, names: string[]): Opened {
  const rows = results.rows.filter(({ name, runIds }) => names.includes(name) && runIds.length > 0);
  if (rows.length < 2) return { runIds: rows.flatMap(({ runIds }) => runIds), query: '' };
  const runIds = rows.map(({ runIds }) => runIds[0]);
  const { unseen } = openComparedRuns(workspace, { runIds, query: '', gold: 'corrected', normalized: false });
  const baseline = rows.findIndex(({ name }) => name === results.baseline);
  const members = rows.flatMap(({ gain }, row) =>
    baseline >= 0 && gain && gain.correctedP !== null
      ? {
          ...testOf(unseen, unseen.scored.all, [baseline, row], 'f1'),
          correctedP: gain.correctedP,
          verdict: gain.verdict,
        }
      : [],
  );
  const comparisons = results.rows.filter(({ gain }) => gain).length;
  // With every row open, the report's own correction covers the table's.
  const among = amongFor(members, rows.length > comparisons ? 1 : comparisons);
  return { runIds, query: among > 1 ? term('among', among) : '' };
}
