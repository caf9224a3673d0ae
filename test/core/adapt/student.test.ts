import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRun } from '../../../src-main/core/runs/create.ts';
import { adapt } from '../../support/adapt.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { addDataset, digitPassages, quietJob } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const tiny = (name, options = {}) => writeTinyModel(join(tempFolder(), name), { config: { n_layers: 1 }, ...options });

const ending = (n) => [...n.toString(3)].map((digit) => ['of', 'to', 'in'][digit]).join(' ');
const passages = (prefix, count) =>
  digitPassages(prefix, count).map((passage, n) => ({ ...passage, text: `${passage.text} ${ending(n)}` }));
const withoutGold = (passage, text = 'how many') => ({
  ...passage,
  questions: passage.questions.map(({ key }) => ({ key, text, state: 'unlabelled', answers: [], spans: [] })),
});
const unlabelled = (prefix, count, text?) => passages(prefix, count).map((passage) => withoutGold(passage, text));

const reach = (core, jobId, phase) =>
  expect.poll(() => core.queue.get(jobId).progress?.phase, { interval: 5 }).toMatch(phase);

async function addRun(core, datasetId, predictions) {
  const run = { name: 'labels', datasetId, origin: { kind: 'import', file: 'labels.json', summary: '' } };
  const whole = predictions.map((each) => ({ span: null, confidence: null, nbest: [], ...each }));
  return (await createRun(core.workspace, run, whole, quietJob())).id;
}

test("a student learns a teacher's probabilities, and not only its best answer", async () => {
  const core = openCore();
  const asked = unlabelled('his', 16, 'which year');
  const openId = await addDataset(core, 'open', asked);
  const guesses = asked.map(({ text, questions: [{ key }] }) => {
    const digit = text.search(/\d/);
    const nbest = [
      { text: text[digit], span: { start: digit, end: digit + 1 }, probability: 0.7 },
      { text: 'his', span: { start: 0, end: 3 }, probability: 0.3 },
    ];
    return { key, ...nbest[0], nbest };
  });
  const model = await core.run('train', {
    name: 'student',
    from: await tiny('start'),
    datasetId: await addDataset(core, 'train', passages('the', 2)),
    teacherRunId: await addRun(core, openId, guesses),
    settings: { learningRate: 0.01, maxSteps: 150, batchSize: 18, decay: 'linear' },
  });

  expect(model.origin).toMatchObject({ data: { questions: 2 }, teaching: { data: { name: 'open', questions: 16 } } });
  const [{ tokens }] = await core.call('models.ask', {
    models: [model.id],
    question: 'which year',
    passage: asked[3].text,
  });
  expect(tokens.find(({ start }) => start === 0).startProbability).toBeCloseTo(0.3, 1);
  const run = await core.run('predict', { name: 'seen', models: [model.id], datasetId: openId });
  expect(await core.call('runs.score', { id: run.id })).toMatchObject({ trainedOn: 16 });
  expect((await core.call('datasets.list', {})).find(({ id }) => id === openId).current.labelled).toBe(0);
  expect(await core.run('rerun', { runId: run.id, name: 'again' })).toMatchObject({ differ: 0 });
});

test('gold comes before a teacher, held-out passages stay out, and an answer needs one place', async () => {
  const core = openCore();
  const [placed, twice, inWord] = unlabelled('his', 3);
  twice.text += ' his';
  const open = [...unlabelled('the', 2), ...unlabelled('a', 4, 'which one'), placed, twice, inWord];
  const texts = { his0: 'HIS', his1: 'his', his2: 'hi' };
  const guesses = open.map(({ text, questions: [{ key }] }) => ({ key, text: texts[key] ?? /\d/.exec(text)[0] }));
  const input = {
    from: await tiny('start'),
    datasetId: await addDataset(core, 'train', passages('the', 5)),
    validationId: await addDataset(core, 'val', passages('a', 4)),
    teacherRunId: await addRun(core, await addDataset(core, 'open', open), guesses),
    settings: { maxSteps: 1 },
  };
  const { origin, notes, windows } = await core.run('train', { ...input, name: 'student' });

  expect([origin.data.questions, origin.teaching.data.questions, windows]).toEqual([5, 1, 6]);
  expect(notes.join('\n')).toMatch(/4 questions of "open" on passages that are held out.*\n.*2 questions of "open"/);
  const alsoHeldOut = [await addDataset(core, 'test', unlabelled('his', 3, 'who'))];
  await expect(core.run('train', { ...input, alsoHeldOut, name: 'none' })).rejects.toThrow(/nothing to teach/);
});

test('Adapt teaches a student with another tokeniser, outside the passages of the test set', async () => {
  const core = openCore();
  const input = {
    name: 'small',
    datasetId: await addDataset(core, 'train', passages('the', 60)),
    testId: await addDataset(core, 'test', passages('a', 30)),
    unlabelledId: await addDataset(core, 'open', [...unlabelled('his', 200), ...unlabelled('a', 10, 'which one')]),
    from: [await tiny('large')],
    student: await tiny('student', { cased: true, seed: 2 }),
  };
  await expect(core.call('adapt.plan', { ...input, student: undefined })).rejects.toThrow(/both, or neither/);
  await expect(core.call('adapt.plan', { ...input, unlabelledId: input.testId })).rejects.toThrow(/in the test set/);
  const copyId = await addDataset(core, 'copy', unlabelled('the', 10));
  await expect(core.call('adapt.plan', { ...input, unlabelledId: copyId })).rejects.toThrow(/none to label/);
  await adapt(core, input, async (_id, jobId) => {
    await reach(core, jobId, /Training the student/);
    await core.call('jobs.cancel', { id: jobId });
  });
  await core.call('items.delete', { kind: 'run', id: core.idOf('run', 'small-model-labelled') });
  const { job, model, verdict, teacher, notes } = await adapt(core, input);

  expect(job.state).toBe('done');
  expect(model).toMatchObject({ name: 'small', from: input.student, questions: 60, modelLabelled: 200 });
  expect(notes.join()).toMatch(/given 200 of the 210 questions/);
  expect(verdict).toMatchObject({ baseline: input.student, comparison: { trainedOn: 0 } });
  expect(verdict.comparison.pairs[0].f1.verdict).toBe('gain');
  expect(teacher).toMatchObject({ model: { name: 'small-teacher', from: input.from[0] } });
  expect(teacher.verdict.runIds[0]).toBe(verdict.runIds[0]);
  const { folder } = await core.run('models.export', { model: 'small', folder: join(tempFolder(), 'out') });
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toMatch(/200 model-labelled questions/);
});

test('a partly labelled set teaches a student, which a stop after a pause keeps, and which answers as it was tested', async () => {
  const core = openCore();
  const datasetId = await addDataset(core, 'train', [...passages('the', 30), ...unlabelled('his', 900)]);
  const start = await tiny('start-squad2');
  const input = { name: 'small', datasetId, unlabelledId: datasetId, from: [start], student: start };
  const { model, teacher } = await adapt(core, input, async (id, jobId) => {
    await reach(core, jobId, /Training the student \(training/);
    await core.call('jobs.pause', { id: jobId });
    await core.call('jobs.wait', { id: jobId });
    await core.call('adapt.stop', { id });
  });

  expect([model.questions, model.modelLabelled, teacher.model.name]).toEqual([24, 900, 'small-teacher']);
  const sizes = new Map((await core.call('datasets.list', {})).map(({ name, questions }) => [name, questions]));
  expect([sizes.get('small-test'), sizes.get('small-held-out')]).toEqual([6, 8]);
  const settings = { threshold: -1000 };
  const [{ text }] = await core.call('models.ask', { models: ['small'], question: 'who', passage: 'a city', settings });
  expect([model.fitted.abstains, text]).toEqual([false, expect.stringMatching(/\w/)]);
});

test('an adaptation that is stopped before its student gives the teacher, under the name that was asked for', async () => {
  const core = openCore();
  const datasetId = await addDataset(core, 'train', [...passages('the', 30), ...unlabelled('his', 30)]);
  const start = await tiny('start');
  const input = { name: 'small', datasetId, unlabelledId: datasetId, from: [start], student: start };
  const { model, teacher, verdict, notes } = await adapt(core, input, (id) => core.call('adapt.stop', { id }));

  expect([model.name, teacher, verdict.comparison.pairs[0].b]).toEqual(['small', null, 'small-on-small-test']);
  expect(notes.join()).toMatch(/no student was trained, since Adapt was stopped/);
});
