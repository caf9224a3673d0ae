import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../../src-main/contract/models.ts';
import { addDataset, digitPassages } from '../support/training.ts';
import { filesOf, startHub } from '../support/hub.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { launchWindow } from '../support/window.ts';
import { openCore, tempFolder } from '../support/workspace.ts';

test('Adapt shows its plan, gets by without the starts that the hub lacks, and ends on one page', async () => {
  const hub = await startHub({
    [DEFAULT_MODEL]: filesOf(await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } })),
  });
  const env = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '', no_proxy: '127.0.0.1' };
  const window = await launchWindow(tempFolder(), { env, firstStart: true });
  const { page } = window;
  const dialog = page.getByRole('dialog');

  await page.getByText(/They disagree on/).waitFor();
  await page.getByRole('button', { name: 'Adapt…' }).click();
  await dialog.getByLabel('Test set').selectOption('sample-dev');
  await dialog.getByText(/Test it once on "sample-dev"/).waitFor();
  await dialog.getByText(/It will download distilbert.*roberta-base-squad2 \(498 MB\)/).waitFor();
  expect(hub.requests).toEqual([]);
  await dialog.getByLabel('I have a model to beat').check();
  await dialog.getByText('Starting models and seed').click();
  await dialog.getByRole('button', { name: 'Add a starting model' }).click();
  await dialog.getByText('Try distilbert-base-cased-distilled-squad untuned.').waitFor();
  await window.screenshot('adapt-plan');
  await dialog.getByRole('button', { name: 'Remove starting model 1' }).click();
  await dialog.getByText(/Try .*tinyroberta/).waitFor();
  await dialog.getByRole('button', { name: 'Start', exact: true }).click();

  const tried = page.getByRole('table', { name: 'What was tried' });
  await tried.getByRole('row', { name: /tinyroberta.*not used/ }).waitFor();
  await window.screenshot('adapt-running');
  await page.getByRole('heading', { name: /(F1 against|same answers as) distilbert/ }).waitFor();
  await tried.getByText('chosen', { exact: true }).waitFor();
  await window.screenshot('adapt-result');
  await page.getByRole('button', { name: 'Draw a learning curve…' }).waitFor();
  expect(await window.accessibilityFindings()).toEqual([]);

  await page.getByRole('button', { name: 'recipes', exact: true }).click();
  await expect.poll(() => page.getByRole('table', { name: 'Answers' }).innerText()).toMatch(/squad.*adapted/s);
  await window.go('Home');
  await page.getByRole('button', { name: 'Export…' }).click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Open the model' }).click();
  await page.getByRole('heading', { name: 'adapted', exact: true }).waitFor();
  expect(window.errors).toEqual([]);
});

test('a student is taught from the dialog, and its page names the teacher', async () => {
  const core = openCore();
  const noGold = { state: 'unlabelled', answers: [], spans: [] };
  const open = digitPassages('his', 30).map((each) => ({ ...each, questions: [{ ...each.questions[0], ...noGold }] }));
  await addDataset(core, 'train', digitPassages('the', 30));
  await addDataset(core, 'asked', open);
  const hub = await startHub({
    [DEFAULT_MODEL]: filesOf(await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } })),
  });
  const env = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '', no_proxy: '127.0.0.1' };
  const window = await launchWindow(core.workspace.folder, { env });
  const { page } = window;
  const dialog = page.getByRole('dialog');

  await page.getByRole('button', { name: 'Adapt…' }).click();
  await dialog.getByLabel('Teach a small model').check();
  await dialog.getByText(/Let the winner label "asked"/).waitFor();
  await window.screenshot('adapt-student-plan');
  await dialog.getByRole('button', { name: 'Start', exact: true }).click();
  await page.getByText(/questions and 30 model-labelled/).waitFor({ timeout: 60_000 });
  await page.getByRole('button', { name: 'With the teacher' }).waitFor();
  await window.screenshot('adapt-student-result');
  await page.getByRole('button', { name: 'Open the model' }).click();
  await page.getByText(/30 model-labelled questions of adapted-unlabelled/).waitFor();
  await page.getByTitle('A new training with these settings').click();
  const teacher = page.getByLabel('Teacher').locator('option:checked');
  await expect.poll(() => teacher.textContent()).toBe('adapted-model-labelled');
  await window.screenshot('train-with-teacher');
  expect(window.errors).toEqual([]);
});
