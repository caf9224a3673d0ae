import { METRIC_LABELS, type Cell, type Column, type Table } from '../../../contract/report.ts';
import { plural } from '../../../contract/wording.ts';
import { term } from '../../../qa/query/syntax.ts';
import { MIN_PASSAGES } from '../../../qa/statistics/verdict.ts';
import { BLANK, countCell, differenceCell, figureCell, NEEDS_GOLD, nothing, runCell, runColumns } from '../cells.ts';
import { scoreCell, verdictCell, type SectionBuilder } from '../cells.ts';
import type { Group } from '../group.ts';
import { testFamily, type Contrast } from '../pairs.ts';
import type { Subject } from '../subject.ts';

const MOST_DOMAINS = 30;

const metricColumns = ({ scored }: Subject): Column[] =>
  scored.metrics.map((metric) => ({ label: METRIC_LABELS[metric] }));

/** EM leads to the questions that the run gets right, and any other score to all that it is the mean of. */
function metricCells({ scored, names }: Subject, group: Group, run: number): Cell[] {
  return scored.metrics.map((metric) => {
    const values = scored.runs[run][metric];
    const link = metric === 'em' ? group.link(group.total(values), term('right', names[run])) : group.link();
    return scoreCell(group, group.score(values), link);
  });
}

const namedRun = (subject: Subject, run: number): Cell => ({
  ...runCell(subject, run),
  ...(subject.pickedCheckpoint(run) && { aside: 'checkpoint picked on this set', tone: 'warn' }),
});

export const scores: SectionBuilder = (subject) => {
  const { all, runs, columns, metrics } = subject.scored;
  if (all.size === 0) return NEEDS_GOLD;
  const domains = [...subject.scored.domains.values()];
  const macros = domains.length > 1 ? (['em', 'f1'] as const) : [];
  const adjudicated = metrics.includes('adjudicatedEm');
  const flags = adjudicated ? (['accepted', 'missing'] as const) : (['missing'] as const);
  const FLAG_COLUMNS = {
    accepted: { label: 'Accepted', help: 'Answers that a verdict accepts' },
    missing: { label: 'Missing', help: 'Questions without a prediction; they score 0' },
  };
  const pooled: Table = {
    title: 'Scores',
    columns: [
      { label: 'Run' },
      ...metricColumns(subject),
      ...macros.map((metric) => ({
        label: `Macro ${METRIC_LABELS[metric]}`,
        help: 'The mean over domains, each counting once',
      })),
      ...flags.map((flag) => FLAG_COLUMNS[flag]),
    ],
    rows: runs.map((values, run) => [
      namedRun(subject, run),
      ...metricCells(subject, all, run),
      ...macros.map((metric) => scoreCell(all, all.macro(values[metric], domains))),
      ...flags.map((flag) => countCell(all.link(all.total(values[flag]), term(flag, subject.names[run])))),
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
    const groups: [string, Group][] = [
      ['Answerable', all.part(byState[0], term('is', 'answered'))],
      ['Unanswerable', all.part(byState[1], term('is', 'unanswerable'))],
    ];
    tables.push(groupTable(subject, 'Answerable and unanswerable', 'Gold', groups));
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

export const domains: SectionBuilder = (subject) => {
  const { all, runs } = subject.scored;
  if (all.size === 0) return NEEDS_GOLD;
  const every = [...subject.scored.domains];
  if (every.length < 2) return nothing('These questions are all of one domain.');
  const groups =
    every.length > MOST_DOMAINS ? every.sort(([, a], [, b]) => b.size - a.size).slice(0, MOST_DOMAINS) : every;
  const table = groupTable(subject, 'Scores by domain', 'Domain', groups);
  const charts = (['f1', 'em'] as const).map((metric): Table => {
    const column = table.columns.findIndex(({ label }) => label === METRIC_LABELS[metric]);
    return {
      title: `${METRIC_LABELS[metric]} by domain`,
      columns: [{ label: 'Domain' }, ...runColumns(subject)],
      rows: groups.map(([text], group) => [
        { text },
        ...runs.map((_, run) => table.rows[group * runs.length + run][column]),
      ]),
      chart: { form: 'bars', measure: METRIC_LABELS[metric], most: 100 },
    };
  });
  const notes = [
    groups.length < every.length ? `The ${MOST_DOMAINS} largest of ${every.length} domains.` : '',
    runs.length > 1 && !all.circular ? 'Verdicts are Holm-corrected over all the differences in the table.' : '',
  ];
  return { tables: [...charts, table], note: notes.join(' ').trim() };
};

/** Every run's scores in each group, and its F1 against the first run's. */
function groupTable(subject: Subject, title: string, label: string, groups: [string, Group][]): Table {
  const { runs, all } = subject.scored;
  const later = runs.slice(1);
  const tests = testFamily(groups.flatMap(([, group]) => later.map(({ f1 }): Contrast => [group, runs[0].f1, f1])));
  const against: Column[] = [{ label: `F1 against ${subject.names[0]}` }, { label: 'Verdict' }];
  const shown = runs.length < 2 ? 0 : all.circular ? 1 : 2;
  return {
    title,
    columns: [
      { label, grouped: true },
      { label: 'Questions', grouped: true },
      { label: 'Run' },
      ...metricColumns(subject),
      ...against.slice(0, shown),
    ],
    rows: groups.flatMap(([text, group], index) =>
      runs.map((_, run) => {
        const test = tests[index * later.length + run - 1];
        const change = run === 0 ? [BLANK, BLANK] : [differenceCell(group, test), verdictCell(test.verdict)];
        const name = { text, aside: plural(group.sample.passages, 'passage') };
        return [
          name,
          countCell(group.link()),
          runCell(subject, run),
          ...metricCells(subject, group, run),
          ...change.slice(0, shown),
        ];
      }),
    ),
  };
}
