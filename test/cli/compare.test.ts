import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { addTowns, importShared, MARKUP, ROBUSTQA_VAL } from '../support/report.ts';
import { cli, cliEntry, hasShared, NEEDS_SHARED, openCore, shared, tempFolder } from '../support/workspace.ts';

describe.skipIf(!hasShared)(`the published figures (${NEEDS_SHARED})`, () => {
  test.each([
    ['robustqa/val', ROBUSTQA_VAL],
    ['xquad/xquad.en.json', ['xquad/xquad.en.json']],
  ])('%s', async (name, files) => {
    const { runs, compare, questions } = JSON.parse(readFileSync(shared('data/expected.json'), 'utf8'))[name];
    const core = openCore();
    const names = Object.keys(runs);
    await importShared(core, 'dev', files, Object.fromEntries(names.map((run) => [run, runs[run].file])));
    const { json } = await cli(core.workspace.folder, ['compare', ...names]);

    expect(json).toMatchObject({ questions, allDiffer: compare.allDiffer, anyDiffer: compare.anyDiffer });
    for (const run of names) {
      expect(json.meanLength[run]).toBeCloseTo(compare.meanLength[run], 9);
      expect(json.scores[run].em.value).toBeCloseTo(runs[run].em, 9);
      expect(json.scores[run].f1.value).toBeCloseTo(runs[run].f1, 9);
    }
    expect(json.pairs).toMatchObject(compare.pairs.map(({ a, b, differ }) => ({ a, b, differ })));
    for (const [index, { a, b, mcnemar }] of compare.pairs.entries()) {
      const { em, f1 } = json.pairs[index];
      expect(em.p / mcnemar).toBeCloseTo(1, 9);
      expect(f1.delta).toBeCloseTo(runs[b].f1 - runs[a].f1, 9);
      expect(f1.low < f1.delta && f1.delta < f1.high).toBe(true);
    }
  });
});

describe('on invented runs', () => {
  const core = openCore();
  const { folder } = core.workspace;
  const runs = ['=base()', '<b>tuned</b>'];
  beforeAll(() => addTowns(core, runs, { skill: (run) => 0.3 + 0.4 * run }));

  test('the text gives the verdict in words, and the sections that are asked for', () => {
    const args = [
      cliEntry,
      'compare',
      ...runs,
      '--where',
      'qtype:who,where',
      '--show',
      'verdicts,search',
      '--workspace',
      folder,
    ];
    const text = execFileSync(process.execPath, args, { encoding: 'utf8' });
    expect(text).toMatch(/^120 questions of towns where qtype:who,where/);
    expect(text).toMatch(/<b>tuned<\/b> against =base\(\): \+\d+\.\d F1, a real gain/);
    expect(text).toContain('McNemar p (assumes independence)');
    expect(text).toContain('Where <b>tuned</b> gains most');
  });

  test('every --where counts, and so does a saved slice', async () => {
    const query = 'qtype:who,where -domain:north';
    const runIds = runs.map((name) => core.idOf('run', name));
    const { questions } = await core.call('slices.summary', { selection: { runIds, query } });
    await core.call('slices.save', { name: 'people', query: 'qtype:who,where' });
    for (const first of [
      ['--where', 'qtype:who,where'],
      ['--slice', 'people'],
    ]) {
      const { json } = await cli(folder, ['compare', ...runs, ...first, '--where', '-domain:north']);
      expect(json.questions).toBe(questions);
    }
  });

  test('the exports follow the slice, and keep names, questions and answers as text', async () => {
    const [csv, tables, html] = ['questions.csv', 'tables.csv', 'report.html'].map((file) => join(tempFolder(), file));
    const files = ['--csv', relative('', csv), '--tables', relative('', tables), '--html', html];
    const { json } = await cli(folder, ['compare', ...runs, '--where', '-domain:north', ...files]);
    expect(parse(readFileSync(csv), { bom: true })).toHaveLength(json.questions + 1);
    // A job may be tried again by a process that stands in another folder.
    const jobs = await openCore(folder).call('jobs.list', {});
    expect(jobs.map(({ input }) => input.file)).toEqual(expect.arrayContaining([csv, tables, html]));

    const rows = parse(readFileSync(tables), { bom: true, relax_column_count: true });
    expect(rows.flat().filter((cell) => /^[=+@]/.test(cell))).toEqual([]);
    expect(rows[1].slice(0, 5)).toEqual(['Run', 'Against', 'F1 difference', 'F1 difference low', 'F1 difference high']);
    const { delta, low, high } = json.pairs[0].f1;
    expect(rows[2].slice(0, 6)).toEqual([runs[1], `'${runs[0]}`, ...[delta, low, high].map(String), 'a real gain']);

    const page = readFileSync(html, 'utf8');
    expect(page).not.toMatch(/<(img|b|script|link)\b|https?:|NaN|undefined/);
    expect(page.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toContain(MARKUP);
    expect(page).toContain('<svg');
  });

  test('an empty slice keeps the shape of the JSON', async () => {
    const { json } = await cli(folder, ['compare', ...runs, '--where', 'len>999']);
    expect(json).toMatchObject({ questions: 0, anyDiffer: 0, pairs: [{ differ: 0, f1: { delta: null, p: null } }] });
  });

  test.each([
    [[runs[0]], 2, /Name at least two runs/],
    [[...runs, '--where', 'domian:north'], 2, /Did you mean domain/],
    [[...runs, '--show', 'score'], 2, /some of: verdicts, scores/],
    [[runs[0], 'absent'], 1, /no run named "absent"/],
  ])('%j is refused with its cause', async (args, status, message) => {
    expect(await cli(folder, ['compare', ...args])).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });
});
