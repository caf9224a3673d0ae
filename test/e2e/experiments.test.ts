import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { experimentFile } from '../support/experiments.ts';
import { trainingWorkspace } from '../support/training.ts';
import { launchWindow } from '../support/window.ts';
import { tempFolder } from '../support/workspace.ts';

let core, from, window, page;

beforeAll(async () => {
  ({ core, from } = await trainingWorkspace());
  window = await launchWindow(core.workspace.folder, { env: { HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '1' } });
  page = window.page;
  await window.go('Experiments');
});

const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const field = (label, within = page) => within.getByRole('textbox', { name: label, exact: true });
const choose = (label, option) =>
  page.getByRole('combobox', { name: label, exact: true }).selectOption({ label: option });
const region = (name) => page.getByRole('region', { name, exact: true });
const rowNames = () => page.getByRole('table', { name: 'Results' }).getByRole('rowheader').allInnerTexts();

async function type(locator, text) {
  await locator.fill(text);
  await locator.blur();
}

test('a preset shows its cost before it starts, and a wrong setting its reason', async () => {
  await button('Build an experiment').click();
  await choose('Start from a preset', 'two-stages');
  await choose('Training set', 'train');
  await choose('Validation set', 'val');
  await region('Plan')
    .getByText(/About .* steps/)
    .waitFor();
  await region('Plan')
    .getByText(/6 checkpoints will be dropped/)
    .waitFor();
  await window.screenshot('experiment-preset');
  expect(await window.accessibilityFindings()).toEqual([]);

  await type(field('Frozen layers', region('Stage 1')), '12');
  await page
    .getByRole('alert')
    .getByText(/Cannot freeze 12 layers: the model has 6/)
    .waitFor();
  await expect.poll(() => button('Start').isDisabled()).toBe(true);
});

test('an experiment is opened, changed in the builder and run to its table', async () => {
  await window.answerDialogs(experimentFile(JSON.stringify({ from, data: 'train', val: 'val' }), 'sizes.json'));
  await button('Open file…').click();
  await type(field('Steps', region('Training')), '12');
  await button('Add a row').click();
  await field('Name of row 1').fill('untrained');
  await choose('Change a setting', 'Skip the stage');
  for (const [setting, values] of [
    ['Learning rate', '1e-3, 1e-2'],
    ['Batch size', '4, 8'],
  ]) {
    await choose('Vary a setting', setting);
    await type(field(setting, region('Sweep')), values);
  }
  await type(field('Seeds'), '1, 2');
  await region('Plan').getByText('9 trials in 5 rows: 8 trainings.').waitFor();
  await window.screenshot('experiment-builder');
  await button('Start').click();

  await button('Trials').click();
  await page.getByText('9 of 9 done').waitFor({ timeout: 170_000 });
  await window.screenshot('experiment-trials');
  await page.getByTitle('How this run was made').last().click();
  await page
    .getByRole('dialog')
    .getByText(/learningRate 0.01, epochs 3, maxSteps 12/)
    .waitFor();
  await window.screenshot('experiment-record');
  await page.keyboard.press('Escape');
  await button('Results').click();
  for (const name of ['Loss', 'F1', 'Steps to the best score, by batch size'])
    await page.getByRole('img', { name, exact: true }).waitFor();
  await expect.poll(() => region('Heat map').getByRole('cell').count()).toBe(4);
  await window.screenshot('experiment-results');
  expect(await window.accessibilityFindings()).toEqual([]);
});

test('the table sorts, exports, votes and opens rows in Compare', async () => {
  const [{ id }] = await core.call('experiments.list', {});
  const { rows } = await core.call('experiments.results', { id });
  await button('F1').click();
  await expect.poll(() => rowNames()).toEqual(rows.toSorted((a, b) => b.f1.mean - a.f1.mean).map(({ name }) => name));

  await choose('Baseline', rows[1].name);
  await page.getByText(`paired difference from "${rows[1].name}"`).waitFor();
  const file = join(tempFolder(), 'table.md');
  await window.answerDialogs(file);
  await button('Markdown').click();
  await page.getByText(`Saved ${file}`).waitFor();
  expect(readFileSync(file, 'utf8')).toContain(`paired difference from "${rows[1].name}"`);

  const image = join(tempFolder(), 'heat.png');
  await window.answerDialogs(image);
  await button('Save Heat map as PNG').click();
  await page.getByText(`Saved ${image}`).waitFor();
  const { width } = await region('Heat map').getByRole('table').boundingBox();
  expect(readFileSync(image).readUInt32BE(16)).toBeGreaterThan(2 * width);

  const questionId = await core.call('annotations.find', { datasetId: core.idOf('dataset', 'train'), key: 'the0' });
  await core.call('annotations.correct', { questionId, edit: { action: 'unanswerable' } });
  await page.getByText(/have been edited since/).scrollIntoViewIfNeeded();
  await window.screenshot('experiment-edited');

  for (const { name } of [rows[1], rows[4]]) await page.getByRole('checkbox', { name }).check();
  await button('Combine…').click();
  await page.getByRole('dialog').getByRole('checkbox', { checked: true }).nth(3).waitFor();
  await window.screenshot('experiment-ensemble');
  await button('Combine').click();
  await page.getByText('Made the run ensemble.').waitFor();
  const runs = await core.call('runs.list', {});
  expect(runs.at(-1).origin.runs).toHaveLength(4);

  await button('Open in Compare').click();
  const answers = page.getByRole('table', { name: 'Answers' });
  for (const { runIds } of [rows[1], rows[4]])
    await answers.getByTitle(runs.find((run) => run.id === runIds[0]).name).waitFor();
  await answers.getByText(rows[1].name, { exact: true }).waitFor();
  expect(window.errors).toEqual([]);
});
