import { METRIC_LABELS } from '../../../../contract/report.ts';
import type { Cell, Table } from '../../../../contract/table.ts';
import { term } from '../../../../domain/query/syntax.ts';
import { MIN_PASSAGES } from '../../../../domain/statistics/verdict.ts';
import { plural } from '../../../../present/wording.ts';
import { BLANK, countCell, figureCell, NEEDS_GOLD, runCell, scoreCell, type SectionBuilder } from '../cells.ts';
import type { ComparedRuns } from '../compared-runs.ts';
import { groupTable, metricCells, metricColumns, type Named } from '../group-table.ts';

const FLAG_COLUMNS = {
  accepted: { label: 'Accepted', help: 'Answers that a verdict accepts' },
  missing: { label: 'Missing', help: 'Questions without a prediction; they score 0' },
};

const namedRun = (compared: ComparedRuns, run: number): Cell => ({
  ...runCell(compared, run),
  ...(compared.runs[run].checkpointsTried > 0 && { aside: 'checkpoint picked on this set', tone: 'warn' }),
});

export const scores: SectionBuilder = (compared) => {
  const { all, runs, columns, metrics } = compared.scored;
  if (all.size === 0) return NEEDS_GOLD;
  const domains = [...compared.scored.domains.values()];
  const macros = domains.length > 1 ? (['em', 'f1'] as const) : [];
  const adjudicated = metrics.includes('adjudicatedEm');
  const flags = adjudicated ? (['accepted', 'missing'] as const) : (['missing'] as const);
  const pooled: Table = {
    title: 'Scores',
    columns: [
      { label: 'Run' },
      ...metricColumns(compared),
      ...macros.map((metric) => ({
        label: `Macro ${METRIC_LABELS[metric]}`,
        help: 'The mean over domains, each counting once',
      })),
      ...flags.map((flag) => FLAG_COLUMNS[flag]),
    ],
    rows: runs.map((values, run) => [
      namedRun(compared, run),
      ...metricCells(compared, all, run),
      ...macros.map((metric) => scoreCell(all, all.macro(values[metric], domains))),
      ...flags.map((flag) => countCell(all.link(all.total(values[flag]), term(flag, compared.names[run])))),
    ]),
  };
  const reachable = all.total(columns.reachable);
  const unreachable = all.size - reachable;
  pooled.rows.push([
    {
      text: "Decoder's ceiling",
      aside: `${plural(unreachable, 'gold')} out of reach`,
      link: all.link(unreachable, term('is', 'unreachable')),
    },
    figureCell(all.mean(columns.reachable), all.link(reachable, term('is', 'unreachable', { negated: true }))),
    figureCell(all.mean(columns.ceiling), all.link()),
    ...pooled.columns.slice(3).map(() => BLANK),
  ]);

  const byState = ['answered', 'unanswerable'].map((state, flag) =>
    all.members.filter((question) => columns.unanswerable[question] === flag),
  );
  const tables = [pooled];
  if (byState.every((members) => members.length > 0)) {
    const groups: Named[] = [
      ['Answerable', all.part(byState[0], term('is', 'answered'))],
      ['Unanswerable', all.part(byState[1], term('is', 'unanswerable'))],
    ];
    tables.push(groupTable(compared, 'Answerable and unanswerable', 'Gold', groups));
  }
  const intervals = all.supportsIntervals
    ? 'with 95% intervals'
    : all.circular
      ? 'without intervals, which would be circular'
      : `without intervals: under ${MIN_PASSAGES} passages are too few`;
  const adjudication = adjudicated
    ? 'Adjudicated scores count an accepted answer as right.'
    : 'Accept an answer in Compare to get adjudicated scores too.';
  return {
    tables,
    note: `In percent over ${plural(all.size, 'question')}, ${intervals}. Near match is closeness to the nearest gold in characters. ${adjudication}`,
  };
};
