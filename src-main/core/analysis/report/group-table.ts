import { METRIC_LABELS } from '../../../contract/report.ts';
import type { Cell, Column, Table } from '../../../contract/table.ts';
import { term } from '../../../domain/query/syntax.ts';
import { verdictCell } from '../../../present/verdicts.ts';
import { plural } from '../../../present/wording.ts';
import type { Pair } from './agreement.ts';
import { narrowed, BLANK, countCell, differenceCell, runCell, scoreCell } from './cells.ts';
import type { ComparedRuns } from './compared-runs.ts';
import type { Group } from './group.ts';
import { familyTerms, testFamily, type Tested } from './pairs.ts';

export type Named = [name: string, group: Group];

export const metricColumns = ({ scored }: ComparedRuns): Column[] =>
  scored.metrics.map((metric) => ({ label: METRIC_LABELS[metric] }));

/** EM leads to the questions that the run gets right, and any other score to all that it is the mean of. */
export function metricCells({ scored, names }: ComparedRuns, group: Group, run: number): Cell[] {
  return scored.metrics.map((metric) => {
    const values = scored.runs[run][metric];
    const link = metric === 'em' ? group.link(group.total(values), term('right', names[run])) : group.link();
    return scoreCell(group, group.score(values), link);
  });
}

/** For each group, the F1 of each later run against the first's, all corrected as one family. */
export function testGroups(compared: ComparedRuns, groups: Named[]): Tested[][] {
  const later = [...compared.runs.keys()].slice(1);
  const family = groups.flatMap(([, group]) => later.map((run): [Group, Pair] => [group, [0, run]]));
  const tests = testFamily(compared, family, 'f1');
  return groups.map((_, index) => tests.slice(index * later.length, (index + 1) * later.length));
}

/** Every run's scores in each group, and its F1 against the first run's. */
export function groupTable(compared: ComparedRuns, title: string, label: string, groups: Named[]): Table {
  const { runs, all } = compared.scored;
  const tests = testGroups(compared, groups);
  const familySize = tests.flat().length;
  const against: Column[] = [{ label: `F1 against ${compared.names[0]}` }, { label: 'Verdict' }];
  const shown = runs.length < 2 ? 0 : all.circular ? 1 : 2;
  return {
    title,
    columns: [
      { label, grouped: true },
      { label: 'Questions', grouped: true },
      { label: 'Run' },
      ...metricColumns(compared),
      ...against.slice(0, shown),
    ],
    rows: groups.flatMap(([text, group], index) =>
      runs.map((_, run) => {
        const test = tests[index][run - 1];
        const change =
          run === 0
            ? [BLANK, BLANK]
            : [
                narrowed(differenceCell(compared, [0, run], group, test), familyTerms(compared, [test], familySize)),
                verdictCell(test.verdict),
              ];
        const name = { text, aside: plural(group.sample.passages, 'passage') };
        const figures = [countCell(group.link()), runCell(compared, run), ...metricCells(compared, group, run)];
        const carried = familyTerms(compared, tests[index], familySize);
        return [name, ...figures.map((cell) => narrowed(cell, carried)), ...change.slice(0, shown)];
      }),
    ),
  };
}
