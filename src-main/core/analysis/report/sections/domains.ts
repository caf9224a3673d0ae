import { LEADING_METRICS, METRIC_LABELS } from '../../../../contract/report.ts';
import type { Table } from '../../../../contract/table.ts';
import { NEEDS_GOLD, nothing, runColumns, type SectionBuilder } from '../cells.ts';
import type { ComparedRuns } from '../compared-runs.ts';
import { groupTable, type Named } from '../group-table.ts';

const MOST_DOMAINS = 30;

export function shownDomains({ scored }: ComparedRuns): Named[] {
  const every = [...scored.domains];
  return every.length > MOST_DOMAINS ? every.sort(([, a], [, b]) => b.size - a.size).slice(0, MOST_DOMAINS) : every;
}

export const domains: SectionBuilder = (compared) => {
  const { all, runs } = compared.scored;
  if (all.size === 0) return NEEDS_GOLD;
  const every = compared.scored.domains.size;
  if (every < 2) return nothing('These questions are all of one domain.');
  const groups = shownDomains(compared);
  const table = groupTable(compared, 'Scores by domain', 'Domain', groups);
  const charts = LEADING_METRICS[compared.leading].map((metric): Table => {
    const column = table.columns.findIndex(({ label }) => label === METRIC_LABELS[metric]);
    return {
      title: `${METRIC_LABELS[metric]} by domain`,
      columns: [{ label: 'Domain' }, ...runColumns(compared)],
      rows: groups.map(([text], group) => [
        { text },
        ...runs.map((_, run) => table.rows[group * runs.length + run][column]),
      ]),
      chart: { form: 'bars', measure: METRIC_LABELS[metric], most: 100 },
    };
  });
  const notes = [
    groups.length < every ? `The ${MOST_DOMAINS} largest of ${every} domains.` : '',
    runs.length > 1 && !all.circular ? 'Verdicts are Holm-corrected over all the differences in the table.' : '',
  ];
  return { tables: [...charts, table], note: notes.join(' ').trim() };
};
