import type { Cell, Table } from '../../../../contract/table.ts';
import { term } from '../../../../domain/query/syntax.ts';
import { readVoteWinners } from '../../../../store/report.ts';
import { countCell, NEEDS_GOLD, NEEDS_TWO_RUNS, runColumns, scoreCell, type SectionBuilder } from '../cells.ts';
import type { Values } from '../group.ts';
import { freeFormWarnings } from '../warnings.ts';

const MOST_PATTERNS = 16;
const MARKS: Cell[] = [
  { text: 'wrong', tone: 'muted' },
  { text: 'right', tone: 'good' },
];

export const patterns: SectionBuilder = (compared) => {
  const { names, slice, scored } = compared;
  const { all, runs, columns } = scored;
  if (all.size === 0) return NEEDS_GOLD;
  if (names.length < 2) return NEEDS_TWO_RUNS;

  const counts = new Map<string, number>();
  for (const pattern of columns.patterns) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).slice(0, MOST_PATTERNS);
  const byPattern: Table = {
    title: 'Who is right',
    columns: [...runColumns(compared), { label: 'Questions' }],
    rows: commonest.map(([pattern, questions]) => {
      const marks = Array.from(pattern, Number);
      const link = all.link(questions, term('pattern', pattern));
      return [...marks.map((mark) => MARKS[mark]), { ...countCell(link, all.size), heat: questions / commonest[0][1] }];
    }),
  };

  const combined = (text: string, em: Values, f1: Values, isRight: string): Cell[] => [
    { text },
    scoreCell(all, all.score(em), all.link(all.total(em), isRight)),
    scoreCell(all, all.score(f1)),
  ];
  const best = runs.reduce((leader, run) => (all.mean(run.f1) > all.mean(leader.f1) ? run : leader));
  const bestName = names[runs.indexOf(best)];
  const winners = readVoteWinners(slice);
  const [voteEm, voteF1] = (['em', 'f1'] as const).map((metric) =>
    Float64Array.from(winners, (run, question) => runs[run][metric][question]),
  );
  const oracleEm = Uint8Array.from(columns.patterns, (pattern) => +pattern.includes('1'));
  const oracleF1 = columns.f1.reduce((highest, f1) => highest.map((value, question) => Math.max(value, f1[question])));
  const together: Table = {
    title: 'The runs together',
    columns: [{ label: 'Answer taken from' }, { label: 'EM' }, { label: 'F1' }],
    rows: [
      combined(`Best run (${bestName})`, best.em, best.f1, term('right', bestName)),
      combined('Majority vote', voteEm, voteF1, term('vote', 'right')),
      // A run that is itself called "any" takes that word over.
      combined('Oracle', oracleEm, oracleF1, term('right', compared.allNames.includes('any') ? names : 'any')),
    ],
  };
  const shown = counts.size > MOST_PATTERNS ? `The ${MOST_PATTERNS} commonest of ${counts.size} patterns. ` : '';
  return {
    warnings: freeFormWarnings(compared, 'em'),
    tables: [byPattern, together],
    note: `${shown}Right means EM 1. The vote takes the commonest normalised answer, and the earlier run on a tie. The oracle takes the best answer to each question: no way of choosing among these runs can beat it.`,
  };
};
