import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scoreRun } from '../../../src-main/core/analysis/score.ts';
import { Families } from '../../../src-main/core/lineage/families.ts';
import { passageMark } from '../../../src-main/domain/marks.ts';
import { readNotedPassages } from '../../../src-main/store/datasets.ts';
import { adapt } from '../../support/adapt.ts';
import { spanOf } from '../../support/annotations.ts';
import { importFiles } from '../../support/documents.ts';
import { addRun } from '../../support/runs.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { addDataset, digitPassages } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const MILL = 'Otto rebuilt the mill in 1931.';
const QUAY = 'Ida sells ice on the quay.';

async function writingOnPapers() {
  const core = openCore();
  const set = await importFiles(core, { 'mill.csv': `text,year\n${MILL},1931\n`, 'quay.txt': QUAY });
  const write = (question, text, answer) =>
    core.call('annotations.addQuestion', {
      dataset: 'papers',
      passage: { text },
      question,
      spans: [spanOf(text, answer)],
    });
  const idOf = ({ datasetId, key }) => core.call('annotations.find', { datasetId, key });
  const stored = ({ datasetId }) =>
    [...readNotedPassages(core.workspace.db, datasetId)].flatMap(({ questions }) => questions);
  return { core, set, write, idOf, stored };
}

test('written questions go beside the passages, with their sources and fields, and into exports', async () => {
  const { core, set, write, stored } = await writingOnPapers();
  await write('Who sells ice?', QUAY, 'Ida');
  const added = await write('Who rebuilt it?', MILL, 'Otto');
  expect(await core.call('passages.target', { datasetId: set.id })).toEqual({
    id: added.datasetId,
    name: 'papers-questions',
  });
  expect(stored(added).map(({ meta }) => meta)).toEqual([{ document: 'quay.txt' }, { year: 1931 }]);
  const file = join(tempFolder(), 'out.json');
  await core.run('datasets.export', { datasetId: added.datasetId, file });
  expect(JSON.parse(readFileSync(file, 'utf8')).data.map(({ title }) => title)).toEqual([
    'quay.txt',
    'mill.csv, row 2',
  ]);
  const found = await core.call('passages.list', { datasetId: set.id, writtenId: added.datasetId, search: 'ICE' });
  expect(found).toMatchObject({ total: 1, rows: [{ number: 2, written: 1 }] });
});

test('an edit and a deletion are undone and redone whole', async () => {
  const { core, write, idOf, stored } = await writingOnPapers();
  await write('Who sells ice?', QUAY, 'Ida');
  const added = await write('Who rebuilt it?', MILL, 'Otto');
  const questionId = await idOf(added);
  await core.call('annotations.note', { questionId, text: 'Check this.' });
  const state = async () => [await core.call('datasets.get', { id: added.datasetId }), stored(added)];
  const matches = async (query) =>
    (await core.call('questions.list', { selection: { datasetId: added.datasetId, query } })).total;

  const written = await state();
  const edit = await core.call('annotations.editQuestion', { questionId, question: 'Who paid?', unanswerable: true });
  const edited = await state();
  expect(edit.key).not.toBe(added.key);
  expect(edited[0]).toMatchObject({ questions: 2, unanswerable: 1, scoring: 'squad2' });
  expect([await matches('question:paid is:unanswerable'), await matches('question:rebuilt')]).toEqual([1, 0]);
  await core.call('annotations.deleteQuestion', { questionId });
  const deleted = await state();
  expect(deleted[0]).toMatchObject({ questions: 1, passages: 1, scoring: 'squad1' });

  for (const [step, expected] of [
    ['undo', edited],
    ['undo', written],
    ['redo', edited],
    ['redo', deleted],
    ['undo', edited],
  ]) {
    await core.call(`annotations.${step}`, {});
    expect(await state()).toEqual(expected);
  }
  expect((await core.call('annotations.get', { questionId: await idOf(edit) })).notes).toMatchObject([
    { text: 'Check this.' },
  ]);
});

test('a run keeps the wording that it answered, and the new wording is of the same family', async () => {
  const { core, write, idOf, stored } = await writingOnPapers();
  await write('Who sells ice?', QUAY, 'Ida');
  const added = await write('Who rebuilt it?', MILL, 'Otto');
  await addRun(core, { id: added.datasetId }, 'run', { [added.key]: 'Otto' });
  const before = stored(added);
  const edit = await core.call('annotations.editQuestion', {
    questionId: await idOf(added),
    question: 'Name its mason.',
  });
  expect([stored(added), edit.dataset]).toEqual([before, 'papers-questions-2']);
  expect(stored(edit)[1]).toMatchObject({ text: 'Name its mason.', answers: ['Otto'], meta: { year: 1931 } });
  const familyOf = (text) => new Families(core.workspace.db).ofQuestion({ passage: passageMark(MILL), text });
  expect(familyOf('Name its mason.')).toBe(familyOf('Who rebuilt it?'));
  await expect(core.call('annotations.deleteQuestion', { questionId: await idOf(added) })).rejects.toThrow(
    'no longer holds',
  );
  await core.call('annotations.undo', {});
  expect(stored(edit)).toEqual(before);
});

test('edits that are asked of a dataset in use add up in its copy', async () => {
  const { core, write, idOf, stored } = await writingOnPapers();
  const added = await write('Who rebuilt it?', MILL, 'Otto');
  await addRun(core, { id: added.datasetId }, 'run', { [added.key]: 'Otto' });
  const questionId = await idOf(added);
  await core.call('annotations.editQuestion', { questionId, spans: [spanOf(MILL, '1931')] });
  const edit = await core.call('annotations.editQuestion', { questionId, question: 'When?' });
  expect(stored(edit)).toMatchObject([{ text: 'When?', answers: ['1931'] }]);
  await core.call('annotations.undo', {});
  expect(stored(edit)).toMatchObject([{ text: 'Who rebuilt it?', answers: ['1931'] }]);
});

test('a set of passages is refused where questions are needed, and a list put to it may be left unanswered', async () => {
  const { core, set, idOf } = await writingOnPapers();
  const from = await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } });
  const datasetId = set.id;
  const jobs = {
    train: { from, datasetId, name: 'm' },
    predict: { models: [from], datasetId, name: 'r' },
    'datasets.split': { datasetId, fraction: 0.5, names: ['a', 'b'] },
  };
  for (const [kind, input] of Object.entries(jobs))
    await expect(core.run(kind, input)).rejects.toThrow('holds passages, but no questions');
  expect((await core.call('predictions.suggest', {})).datasetId).toBe(null);

  const asked = await core.run('passages.ask', { datasetId, name: 'asked', questions: ['Who?', 'When?', 'Who?'] });
  expect(asked).toMatchObject({ questions: 4, unlabelled: 4, passages: 2 });
  const run = await core.run('predict', {
    models: [from],
    datasetId: asked.id,
    name: 'r',
    settings: { threshold: -1000 },
  });
  expect(run).toMatchObject({ answered: 4, abstained: 4 });
  const questionId = await idOf({ datasetId: asked.id, key: 'p2-q1' });
  await expect(core.call('annotations.deleteQuestion', { questionId })).rejects.toThrow('Only a written question');
});

test('Adapt learns from written questions, and tests on a set that was labelled only here', async () => {
  const core = openCore();
  const from = await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } });
  let added;
  for (const {
    text,
    questions: [{ text: question, spans }],
  } of digitPassages('the', 8)) {
    added = await core.call('annotations.addQuestion', { dataset: 'mine', passage: { text }, question, spans });
  }
  const tested = digitPassages('a', 6);
  const blank = { state: 'unlabelled', answers: [], spans: [] };
  const testId = await addDataset(
    core,
    'test',
    tested.map((passage) => ({
      ...passage,
      questions: passage.questions.map((question) => ({ ...question, ...blank })),
    })),
  );
  const input = { name: 'best', datasetId: added.datasetId, testId, from: [from] };
  await expect(core.call('adapt.plan', input)).rejects.toThrow('no gold answers to test by');
  for (const {
    questions: [{ key, spans }],
  } of tested.slice(1)) {
    const questionId = await core.call('annotations.find', { datasetId: testId, key });
    await core.call('annotations.correct', { questionId, edit: { action: 'add', span: spans[0] } });
  }
  const { job } = await adapt(core, input);
  expect(job.state).toBe('done');
  const runs = (await core.call('runs.list', {})).filter(({ dataset }) => dataset === 'best-test');
  expect(runs.map(({ id }) => scoreRun(core.workspace, id).questions)).toEqual([5, 5]);
  expect(runs.map(({ answered }) => answered)).toEqual([5, 5]);
  await expect(core.call('curve.plan', { source: { datasetId: testId } })).rejects.toThrow('is the test set of');
  const { followed } = await core.run('datasets.rescore', { datasetId: testId, scoring: 'mlqa-de' });
  expect(followed).toEqual(['best-test']);
});
