import { beforeAll, expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../../src-main/contract/models.ts';
import { filesOf, startHub } from '../support/hub.ts';
import { addDataset, trainingWorkspace } from '../support/training.ts';
import { launchWindow } from '../support/window.ts';
import { tempFolder } from '../support/workspace.ts';

let core, from, window, page;

beforeAll(async () => {
  ({ core, from } = await trainingWorkspace());
  const hub = await startHub({ [DEFAULT_MODEL]: filesOf(from) });
  const env = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '', no_proxy: '127.0.0.1' };
  window = await launchWindow(core.workspace.folder, { env });
  page = window.page;
});

const button = (name, within = page) => within.getByRole('button', { name, exact: true });

async function startTraining(name, steps) {
  await button('New training').click();
  await page.getByLabel('Start from').selectOption({ label: 'Another hub name, or a folder…' });
  await window.answerDialogs(from);
  await button('Folder…').click();
  await page.getByText(/^2 layers/).waitFor();
  const fields = { Name: name, 'Learning rate': '0.005', Steps: String(steps), 'Batch size': '8' };
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await button('Start training').click();
}

test('a training shows its curves as it runs, and a cancelled one leaves nothing', async () => {
  await window.go('Train');
  await page.getByText('Advanced').click();
  expect(await window.accessibilityFindings()).toEqual([]);
  await startTraining('endless', 1_000_000);
  await page.getByText(/Best so far, at step/).waitFor();
  await page.getByRole('img', { name: 'Training loss' }).waitFor();
  await page
    .getByRole('main')
    .getByText(/of 1,000,000 steps, .* left/)
    .first()
    .waitFor();

  await button('Cancel', page.getByRole('main')).click();
  await page.getByRole('main').getByText('Cancelled').waitFor();
  expect(await core.call('models.list', {})).toEqual([]);
  await button('Change settings…').click();
  await expect.poll(() => page.getByLabel('Steps', { exact: true }).inputValue()).toBe('1000000');
});

test('a finished training opens its model, which predicts', async () => {
  await startTraining('tuned', 40);
  await page.getByRole('heading', { name: 'tuned' }).waitFor();
  await button('Predict…').click();
  await button('Predict', page.getByRole('dialog')).click();
  const row = page.getByRole('row', { name: /tuned-on-val/ });
  await row.waitFor();
  const [{ best }] = await core.call('models.list', {});
  await expect.poll(() => row.innerText()).toMatch(new RegExp(`picked the checkpoint[^]*${best.f1.toFixed(1)}`));
  expect(await window.accessibilityFindings()).toEqual([]);
});

test('Ask answers as the text changes, and keeps the edit as an example', async () => {
  await button('Ask', page.getByRole('main')).click();
  await button('Download').click();
  await page.getByLabel('Question').fill('how many');
  const answer = page.getByRole('region', { name: 'Answer of tuned' }).locator('.answer');
  for (const digit of ['7', '3']) {
    await page.getByLabel('Passage', { exact: true }).fill(`the old city ${digit} river name`);
    await expect.poll(() => answer.allInnerTexts()).toEqual([digit]);
  }
  await page.getByRole('region', { name: /^Answer of distilbert/ }).waitFor();
  await expect.poll(() => answer.getAttribute('title')).toMatch(/^Start [\d.]+%, end [\d.]+%$/);
  expect(await window.accessibilityFindings()).toEqual([]);

  await button('Keep as example…').click();
  await button('3', page.getByRole('dialog')).click();
  await button('Keep').click();
  await page.getByText('Added to written, which now has 1 question.').waitFor();
  expect((await core.call('datasets.list', {})).at(-1)).toMatchObject({ name: 'written', trainable: 1 });
  expect(window.errors).toEqual([]);
});

test('an unlabelled dataset is offered once it is given a gold', async () => {
  const questions = ['a', 'b'].map((key) => ({
    key,
    text: `Who ${key}?`,
    state: 'unlabelled',
    answers: [],
    spans: [],
  }));
  const datasetId = await addDataset(core, 'bare', [{ domain: 'd', title: '', text: 'Ann ran.', questions }]);
  await window.go('Datasets');
  await page.getByRole('button', { name: /^bare/ }).click();
  await page.getByText('(all unlabelled)').waitFor();
  const questionId = await core.call('annotations.find', { datasetId, key: 'a' });
  await core.call('annotations.correct', { questionId, edit: { action: 'add', span: { start: 0, end: 3 } } });
  await page.getByText('(1 unlabelled)').waitFor();
  await page.getByRole('article', { name: 'Question' }).getByText('corrected').waitFor();
  await window.screenshot('labelled-dataset');
  await button('Train', page.getByRole('main')).click();
  await page.getByText(/1 of 2 questions to train\s+on/).waitFor();
  expect(window.errors).toEqual([]);
});
