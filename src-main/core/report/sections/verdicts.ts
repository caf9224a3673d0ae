import { METRIC_LABELS, type Cell, type Column, type Metric, type SectionBody } from '../../../contract/report.ts';
import { plural, signed } from '../../../contract/wording.ts';
import { term } from '../../../qa/query/syntax.ts';
import { describeVerdict, isReal, MIN_PASSAGES, SIGNIFICANCE } from '../../../qa/statistics/verdict.ts';
import { control, countCell, differenceCell, NEEDS_TWO_RUNS, nothing, pCell, runCell } from '../cells.ts';
import { toneOf, verdictCell, type SectionBuilder } from '../cells.ts';
import { countChanges, everyPair, testPairs, type Pair, type Tested } from '../pairs.ts';
import type { Subject } from '../subject.ts';

const MEASURES = {
  official: { label: 'F1 and EM', metrics: ['f1', 'em'] },
  near: { label: 'Near match', metrics: ['near'] },
  adjudicated: { label: 'Adjudicated', metrics: ['adjudicatedF1', 'adjudicatedEm'] },
} satisfies Record<string, { label: string; metrics: Metric[] }>;

export const CIRCULAR =
  "These questions were chosen by the runs' own answers, so a difference is built into the slice. An interval or a verdict would be circular.";

export const verdicts: SectionBuilder = (subject, options) => {
  const { scored, names } = subject;
  if (scored.all.size === 0) return nothing('No question here has a gold answer, so there is no gain to measure.');
  if (names.length < 2) return NEEDS_TWO_RUNS;
  const offered = Object.entries(MEASURES).filter(([, { metrics }]) => scored.metrics.includes(metrics[0]));
  const [measure, { metrics }] = offered.find(([name]) => name === options.measure) ?? offered[0];
  const pairs = everyPair(names.length).filter(([a]) => options.pairs === 'all' || a === 0);
  const tests = metrics.map((metric) => testPairs(scored, pairs, metric));

  const controls = [
    control('measure', 'Score', measure, Object.fromEntries(offered.map(([name, { label }]) => [name, label]))),
  ];
  if (names.length > 2)
    controls.push(control('pairs', 'Pairs', options.pairs, { all: 'All pairs', first: 'Against the first' }));
  return {
    headline: headline(subject, pairs, tests[0], metrics[0]),
    warnings: checkpointWarnings(subject),
    controls,
    tables: metrics.map((metric, index) => ({
      title: `Differences in ${METRIC_LABELS[metric]}`,
      columns: columnsFor(subject, metric),
      rows: pairs.map((pair, row) => rowFor(subject, metric, pair, tests[index][row])),
    })),
    note: scored.all.circular
      ? 'Remove the terms about answers from the slice to get intervals and verdicts.'
      : `Intervals (95%) resample whole passages, and each stands alone. Verdicts come from a sign-flip test over passages${pairs.length > 1 ? `, Holm-corrected over the ${pairs.length} pairs shown` : ''}. They speak of these runs on more such passages, not of training again with another seed.`,
  };
};

/** The best of the later runs against the first. */
function headline({ names, scored }: Subject, pairs: Pair[], tests: Tested[], metric: Metric): SectionBody['headline'] {
  const againstFirst = tests.slice(0, names.length - 1);
  const best = againstFirst.reduce((leader, test) => (test.delta > leader.delta ? test : leader));
  const { delta, low, high, verdict } = best;
  const { size, sample } = scored.all;
  const basis = `${plural(size, 'question')} on ${plural(sample.passages, 'passage')}`;
  const real = tests.filter((test) => isReal(test.verdict)).length;
  const lostToCorrection = verdict === 'noise' && best.signFlipP! <= SIGNIFICANCE;
  const family = [
    ` This is the best of the ${names.length - 1} runs set against the first.`,
    lostToCorrection && `Alone it would pass the test, but not as one of ${pairs.length} comparisons.`,
    `Real differences: ${real || 'none'} of ${pairs.length} pairs.`,
  ]
    .filter(Boolean)
    .join(' ');
  const detail =
    verdict === 'circular'
      ? CIRCULAR
      : verdict === 'too-few'
        ? `${basis}. A verdict needs ${MIN_PASSAGES} passages, since questions on one passage are not independent.`
        : `95% interval ${signed(low!)} to ${signed(high!)}, from ${basis}.${pairs.length > 1 ? family : ''}`;
  const runs = `${names[pairs[tests.indexOf(best)][1]]} against ${names[0]}`;
  return {
    text: `${runs}: ${signed(delta)} ${METRIC_LABELS[metric]}, ${describeVerdict(verdict)}`,
    detail,
    tone: toneOf(verdict),
  };
}

function checkpointWarnings(subject: Subject): string[] {
  const picked = subject.names.filter((_, run) => subject.pickedCheckpoint(run));
  if (picked.length === 0) return [];
  return [
    `This dataset picked the checkpoint behind ${picked.join(', ')}, so ${picked.length > 1 ? 'those runs score' : 'that run scores'} too well here. Confirm a gain on a set that played no part in training.`,
  ];
}

function columnsFor({ slice }: Subject, metric: Metric): Column[] {
  const columns: Column[] = [
    { label: 'Run' },
    { label: 'Against' },
    { label: `${METRIC_LABELS[metric]} difference`, drawn: true },
  ];
  if (!slice.circular) {
    columns.push(
      { label: 'Verdict' },
      { label: 'Corrected p', help: 'Sign-flip test over passages, after Holm’s correction' },
    );
  }
  if (metric === 'f1') {
    columns.push(
      { label: 'Better', help: 'Questions with a higher F1' },
      { label: 'Worse', help: 'Questions with a lower F1' },
    );
  }
  if (metric === 'em') {
    columns.push(
      { label: 'Fixed', help: 'Only this run is right' },
      { label: 'Broken', help: 'Only the other run is right' },
    );
    const help = 'Exact and uncorrected. It takes questions on one passage as independent, which they are not';
    if (!slice.circular) columns.push({ label: 'McNemar p (assumes independence)', help });
  }
  return columns;
}

function rowFor(subject: Subject, metric: Metric, [a, b]: Pair, test: Tested): Cell[] {
  const { all, runs } = subject.scored;
  const [first, second] = [subject.names[a], subject.names[b]];
  const row = [runCell(subject, b), runCell(subject, a), differenceCell(all, test)];
  if (!all.circular) row.push(verdictCell(test.verdict), pCell(test.correctedP, all.link()));
  if (metric !== 'f1' && metric !== 'em') return row;
  const wins = (winner: string, loser: string): string[] =>
    metric === 'f1' ? [term('better', [winner, loser])] : [term('right', winner), term('wrong', loser)];
  const [higher, lower] = countChanges(runs[a][metric], runs[b][metric]);
  row.push(countCell(all.link(higher, ...wins(second, first))), countCell(all.link(lower, ...wins(first, second))));
  return metric === 'em' && !all.circular ? [...row, pCell(test.p, all.link())] : row;
}
