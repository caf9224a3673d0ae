import { expect, test } from 'vitest';
import { addMills } from '../../support/language-model-runs.ts';
import { cli, openCore } from '../../support/workspace.ts';

const REFUSAL = 'The cost is not stated in the passage.';

async function refusingRun() {
  const core = openCore();
  const mills = await addMills(core);
  const runId = await mills.add('llm', ({ gold, index }) => (index < 4 ? 'Keine Ahnung.' : `It was ${gold}.`), REFUSAL);
  return { core, mills, runId, score: (more = {}) => core.call('runs.score', { id: runId, ...more }) };
}

test('refusals count as no answer, against either gold, until that is taken back', async () => {
  const { core, mills, runId, score } = await refusingRun();
  const questionId = await mills.find('who-1');
  await core.call('annotations.correct', { questionId, edit: { action: 'unanswerable' } });
  await core.call('annotations.accept', { questionId: await mills.find('cost-0'), text: REFUSAL });
  const stored = () =>
    ['answers', 'runs', 'refusals'].map((table) => core.workspace.db.prepare(`SELECT * FROM ${table}`).all());
  const empty = async () =>
    (await core.call('questions.list', { selection: { runIds: [runId], query: 'alen:0' } })).total;
  const before = stored();

  expect(await core.call('refusals.find', { runId })).toEqual({ refusals: 8, texts: [{ text: REFUSAL, answers: 8 }] });
  expect([stored(), await empty()]).toEqual([before, 0]);

  const { run } = await core.run('refusals.count', { runId, phrases: ['keine ahnung'] });
  expect(run).toMatchObject({ notSpans: 36, contains: expect.closeTo((100 * 44) / 48) });
  expect(await score()).toMatchObject({ refusals: 12, unanswerable: { em: 100 }, kinds: { missed: 4, spurious: 0 } });
  expect(await score({ gold: 'corrected' })).toMatchObject({ unanswerable: { questions: 9, contains: 100 } });
  expect(await empty()).toBe(12);
  const { answers } = await core.call('questions.detail', { selection: { runIds: [runId] }, id: questionId });
  expect(answers).toMatchObject([{ text: '', refusal: 'Keine Ahnung.', missing: false }]);

  await core.run('refusals.count', { runId });
  expect(await score()).toMatchObject({ refusals: 8, kinds: { missed: 0 } });
  await core.run('refusals.count', { runId, usual: false });
  expect(stored()).toEqual(before);
});

test('a phrase that is a span of the passage or a gold changes nothing, and an empty one is refused', async () => {
  const { core, mills } = await refusingRun();
  const input = { runId: mills.spans, phrases: ['Otto', 'Ada'] };
  expect(await core.run('refusals.count', input)).toMatchObject({ refusals: 0 });
  await expect(core.run('refusals.count', { ...input, phrases: [' '] })).rejects.toThrow('A phrase cannot be empty');
});

test('contains, recall and counted refusals follow a change of the scoring rules', async () => {
  const { core, mills, runId, score } = await refusingRun();
  const quoting = await mills.add('quoting', ({ gold }) => `It was “${gold}”.`);
  const scoresOf = async (id) => (await core.call('runs.score', { id })).answerable;
  expect(await scoresOf(quoting)).toMatchObject({ contains: 0, recall: 0 });
  await core.run('refusals.count', { runId });

  await core.run('datasets.rescore', { datasetId: mills.dataset.id, scoring: 'mlqa-en' });
  expect(await scoresOf(quoting)).toMatchObject({ contains: 100, recall: 100 });
  expect(await core.call('runs.list', {})).toContainEqual(expect.objectContaining({ id: quoting, contains: 100 }));
  expect(await score()).toMatchObject({ refusals: 8, unanswerable: { contains: 100 } });
  await core.run('refusals.count', { runId, usual: false });
  expect(await core.call('refusals.find', { runId })).toMatchObject({ texts: [{ text: REFUSAL, answers: 8 }] });
});

test('the command lists refusals, counts them and takes that back', async () => {
  const { core, score } = await refusingRun();
  const refusals = async (...args) => (await cli(core.workspace.folder, ['refusals', 'llm', ...args])).json;
  expect(await refusals('--on', '--no-usual', '--phrase', 'Ahnung')).toMatchObject({ refusals: 4, counted: true });
  expect(await refusals()).toMatchObject({ refusals: 4, counted: true, phrases: ['Ahnung'] });
  expect(await refusals('--off')).toMatchObject({ refusals: 0, counted: false });
  expect((await score()).refusals).toBe(0);
});
