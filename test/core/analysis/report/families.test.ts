import { expect, test } from 'vitest';
import { narrowQuery } from '../../../../src-main/domain/query/syntax.ts';
import { addTowns } from '../../../support/report.ts';
import { cli, openCore } from '../../../support/workspace.ts';

const SKILLS = [0.4, 0.52, 0.56, 0.62];

async function fourRuns() {
  const core = openCore();
  const { runIds } = await addTowns(core, ['a', 'b', 'c', 'd'], { passages: 90, skill: (run) => SKILLS[run] });
  return { core, selection: { runIds, query: '' } };
}

/** Each difference of a section with its verdict, and the view that a click on it opens. */
async function clicks(core, selection, section) {
  const { tables } = await core.call('report.section', { selection, section, options: { measure: 'f1' } });
  return tables.flatMap(({ columns, rows }) => {
    const column = columns.findIndex(({ label }) => label === 'Verdict');
    return rows.flatMap((row) => {
      const { link } = row[column - 1] ?? {};
      if (!link?.focus) return [];
      const view = { runIds: link.focus.runIds, query: narrowQuery(selection.query, ...link.terms) };
      return { verdict: row[column].text, view };
    });
  });
}

const verdictIn = async (core, selection) => (await clicks(core, selection, 'verdicts'))[0].verdict;

test.each(['verdicts', 'groups', 'search'])('a difference opened from "%s" keeps its verdict', async (section) => {
  const { core, selection } = await fourRuns();
  const opened = await clicks(core, selection, section);
  let flatteredAlone = 0;
  for (const { verdict, view } of opened) {
    expect(await verdictIn(core, view), view.query).toBe(verdict);
    const bare = { ...view, query: view.query.replace(/among:\d+/, '') };
    flatteredAlone += (await verdictIn(core, bare)) !== verdict;
  }
  expect(flatteredAlone).toBeGreaterThan(0);
});

test('a second step keeps both corrections, in one term that the command line takes too', async () => {
  const { core, selection } = await fourRuns();
  const { view: pair } = (await clicks(core, selection, 'verdicts')).find(
    ({ verdict }) => verdict === 'could be noise',
  );
  const { view } = (await clicks(core, pair, 'groups')).find(({ verdict }) => verdict === 'could be noise');
  expect(view.query.match(/among:\d+/g)).toEqual(['among:18']);

  const f1Of = async (query) =>
    (await cli(core.workspace.folder, ['compare', 'a', 'd', '--where', query])).json.pairs[0].f1;
  const { p, correctedP } = await f1Of('among:18');
  expect(correctedP).toBeCloseTo(18 * p, 12);
  for (const query of ['among:0', '-among:3', 'among>3', 'among:2..3']) {
    await expect(core.call('slices.summary', { selection: { ...selection, query } })).rejects.toThrow('as in among:6');
  }
});
