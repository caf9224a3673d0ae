import { beforeAll, describe, expect, test } from 'vitest';
import { addTowns, cellOf } from '../../../support/report.ts';
import { addDataset, addExample, addRun } from '../../../support/runs.ts';
import { openCore } from '../../../support/workspace.ts';

const sectionOf = (core, section, selection, options = {}) =>
  core.call('report.section', { section, selection, options });

describe('seven questions, worked out by hand', () => {
  const core = openCore();
  let runIds, dataset;
  beforeAll(async () => ({ runIds, dataset } = await addExample(core)));
  const section = (name, more = {}, options = {}) => sectionOf(core, name, { runIds, ...more }, options);

  test('scores are pooled, by domain and by gold, with the ceiling and missing answers', async () => {
    const scores = await section('scores');
    const value = (row, column) => cellOf(scores, 'Scores', row, column).value;
    expect(value('base', 'EM')).toBeCloseTo((100 * 2) / 6);
    expect(value('base', 'F1')).toBeCloseTo((100 * (1 + 2 / 3 + 0.5 + 1)) / 6);
    expect(value('base', 'Macro EM')).toBeCloseTo((50 + 0) / 2);
    expect(value('run "3", late', 'Missing')).toBe(1);
    expect(value("Decoder's ceiling", 'EM')).toBeCloseTo((100 * 5) / 6);
    expect(cellOf(scores, 'Answerable and unanswerable', ['Unanswerable', null, 'base'], 'EM').value).toBe(100);
    expect(cellOf(scores, 'Answerable and unanswerable', ['Answerable', null, 'tuned'], 'EM').value).toBe(60);
    expect(cellOf(await section('groups', {}, { measure: 'em' }), 'EM by domain', 'town news', 'tuned').value).toBe(50);
  });

  test('two passages are too few for a verdict or an interval', async () => {
    const verdicts = await section('verdicts');
    expect(verdicts.headline.text).toMatch(/too few passages/);
    expect(cellOf(verdicts, 'Differences in F1', 'tuned', 'F1 difference').low).toBeUndefined();
    expect((await section('search')).note).toMatch(/Too few passages/);
  });

  test('agreement goes by the exact or the normalised text', async () => {
    const exact = await core.call('report.comparison', { selection: { runIds } });
    expect(exact).toMatchObject({ questions: 7, scored: 6, anyDiffer: 6, allDiffer: 1 });
    expect(exact.pairs.map(({ differ }) => differ)).toEqual([6, 3, 4]);
    expect(exact.meanLength.base).toBeCloseTo((9 + 7 + 9 + 0 + 4 + 4) / 6);
    const normalized = await core.call('report.comparison', { selection: { runIds, normalized: true } });
    expect(normalized.pairs.map(({ differ }) => differ)).toEqual([5, 3, 3]);
  });

  test('the vote, the oracle and calibration', async () => {
    const patterns = await section('patterns');
    expect(cellOf(patterns, 'The runs together', 'Majority vote', 'EM').value).toBeCloseTo((100 * 4) / 6);
    expect(cellOf(patterns, 'The runs together', 'Oracle', 'F1').value).toBeCloseTo((100 * 4.5) / 6);
    expect(cellOf(await section('calibration'), 'Calibration', 'tuned', 'Calibration error').value).toBeCloseTo(10);
  });

  test('a verdict adds an adjudicated score at once, and leaves the official one', async () => {
    const questionId = await core.call('annotations.find', { datasetId: dataset.id, key: 'year' });
    await section('scores');
    await core.call('annotations.accept', { questionId, text: 'in 1874' });
    const scores = await section('scores');
    expect(cellOf(scores, 'Scores', 'base', 'Adjudicated EM').value).toBeCloseTo(50);
    expect(cellOf(scores, 'Scores', 'base', 'EM').value).toBeCloseTo((100 * 2) / 6);
  });
});

describe('a run that is better in one domain only', () => {
  const core = openCore();
  let runIds;
  beforeAll(async () => {
    const skill = (run, domain) => (run === 2 && domain === 'north' ? 0.95 : 0.4);
    ({ runIds } = await addTowns(core, ['base', 'same', 'better'], { passages: 150, skill }));
  });

  test('its gain is real, and that of an equal run is not', async () => {
    const verdicts = await sectionOf(core, 'verdicts', { runIds });
    expect(verdicts.headline.text).toMatch(/^better against base: \+\d+\.\d F1, a real gain$/);
    expect(cellOf(verdicts, 'Differences in F1', ['same', 'base'], 'Verdict').text).toBe('could be noise');
  });

  test('the correction covers every pair, shown or not, and no other figure depends on them', async () => {
    const cell = async (selection, pairs, column) =>
      cellOf(await sectionOf(core, 'verdicts', selection, { pairs }), 'Differences in F1', ['better', 'base'], column);
    const alone = { runIds: [runIds[0], runIds[2]] };
    const { value: p } = await cell(alone, 'all', 'Corrected p');
    expect((await cell({ runIds }, 'first', 'Corrected p')).value).toBeCloseTo(3 * p, 12);
    expect((await cell({ runIds }, 'all', 'Corrected p')).value).toBeCloseTo(3 * p, 12);
    const { link: _link, ...figures } = await cell(alone, 'all', 'F1 difference');
    expect(await cell({ runIds }, 'all', 'F1 difference')).toMatchObject(figures);
  });

  test('the search finds that domain, and nothing between the equal runs', async () => {
    const found = await sectionOf(core, 'search', { runIds });
    expect(found.headline.text).toMatch(/north.*a real gain/);
    expect((await sectionOf(core, 'search', { runIds }, { to: String(runIds[1]) })).headline.text).toMatch(
      /could be noise/,
    );
  });

  test('domains of one size give a macro average like the pooled score, interval included', async () => {
    const scores = await sectionOf(core, 'scores', { runIds, query: 'qtype:who,where' });
    const [pooled, macro] = ['F1', 'Macro F1'].map((column) => cellOf(scores, 'Scores', 'base', column));
    expect(macro.value).toBeCloseTo(pooled.value, 9);
    expect(Math.abs((macro.high - macro.low) / (pooled.high - pooled.low) - 1)).toBeLessThan(0.06);
  });

  test.each(['wrong:base', 'differ:any', 'kind:long', 'conf@same>0.5'])(
    '%s gets no interval, p or verdict',
    async (query) => {
      const sections = await core.call('report.sections', { selection: { runIds, query } });
      expect(JSON.stringify(sections)).not.toMatch(/"low"|real gain|real loss|could be noise|Corrected p|McNemar/);
      const { pairs, scores } = await core.call('report.comparison', { selection: { runIds, query } });
      for (const difference of [pairs[0].f1, pairs[0].em]) {
        expect(difference).toMatchObject({
          delta: expect.any(Number),
          low: null,
          high: null,
          p: null,
          verdict: 'circular',
        });
      }
      expect(scores.base.f1.low).toBeNull();
    },
  );
});

test('variants of a passage count as one passage, so copies cannot make a gain real', async () => {
  const core = openCore();
  const passages = Array.from({ length: 40 }, (_, index) => [
    'notes',
    `Ada came in ${1700 + index}.`,
    [[`q${index}`, 'Who came?', 'Ada', index < 4 ? {} : { original: `q${index - 4}` }]],
  ]);
  const dataset = await addDataset(core, 'augmented', passages);
  const runIds = [];
  for (const text of ['came', 'Ada']) {
    runIds.push((await addRun(core, dataset, text, Object.fromEntries(passages.map((_, i) => [`q${i}`, text])))).id);
  }
  const { passages: counted, pairs } = await core.call('report.comparison', { selection: { runIds } });
  expect([counted, pairs[0].f1.delta, pairs[0].f1.verdict]).toEqual([4, 100, 'too-few']);
});

test('without gold answers, a comparison has counts and no scores', async () => {
  const core = openCore();
  const dataset = await addDataset(core, 'test', [['notes', 'Ada came in 1700.', [['q', 'Who came?', 'unlabelled']]]]);
  const runIds = [
    (await addRun(core, dataset, 'a', { q: 'Ada' })).id,
    (await addRun(core, dataset, 'b', { q: 'Ada came' })).id,
  ];
  const { pairs } = await core.call('report.comparison', { selection: { runIds } });
  expect(pairs).toEqual([{ a: 'a', b: 'b', differ: 1, closeInLength: 0 }]);
  const sections = await core.call('report.sections', { selection: { runIds } });
  expect(sections.filter(({ tables }) => tables.length > 0).map(({ name }) => name)).toEqual([
    'agreement',
    'lengths',
    'relations',
  ]);
});

test('the headline names a real gain and a real loss that cancel out', async () => {
  const core = openCore();
  const skill = (run, domain) => ({ north: [0.2, 0.8], 'south side': [0.8, 0.2] })[domain]?.[run] ?? 0.5;
  const { runIds } = await addTowns(core, ['base', 'tuned'], { passages: 90, skill });
  const { text, detail } = (await sectionOf(core, 'verdicts', { runIds })).headline;
  expect(text).toMatch(/could be noise/);
  expect(detail).toMatch(/a real gain in north \(\+.*\) and a real loss in south side \(−/);
});
