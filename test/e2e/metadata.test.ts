import { expect, test } from 'vitest';
import { townsMetadata } from '../support/metadata.ts';
import { addTowns } from '../support/report.ts';
import { launchWindow } from '../support/window.ts';
import { openCore } from '../support/workspace.ts';

test('metadata is joined, shown, filtered, sorted and grouped by', async () => {
  const core = openCore();
  await addTowns(core, ['base', 'tuned'], { skill: (run, domain) => (run === 1 && domain === 'north' ? 0.95 : 0.4) });
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const queryBox = page.getByRole('combobox', { name: 'Query' });
  const sliceSize = () => page.getByRole('search', { name: 'Slice' }).getByRole('status').last().innerText();
  const metadata = page.getByRole('group', { name: 'Metadata' });

  await window.go('Datasets');
  await button('Metadata…').click();
  await window.answerDialogs(townsMetadata());
  await button('Choose a file…').click();
  await page.getByText('The dataset has 180 of the first 180 ids').waitFor();
  await button('Join').click();
  await metadata.getByRole('button', { name: 'year 1970' }).click();
  await page.getByRole('region', { name: 'Browse' }).getByText('3 questions').waitFor();

  await window.go('Compare');
  await queryBox.pressSequentially('diff');
  await page.getByRole('option', { name: 'meta.difficulty' }).click();
  await page.getByRole('option', { name: 'hard' }).click();
  await expect.poll(sliceSize).toBe('60 of 180 questions');
  await button('Add a filter').click();
  await page.getByLabel('Filter by').selectOption('meta.year');
  await page.getByLabel('At least').fill('2020');
  await button('Add').click();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog', { name: 'Filters' }).waitFor({ state: 'hidden' });
  await expect.poll(sliceSize).toBe('9 of 180 questions');
  await page.getByLabel('Order').selectOption('-meta.year');
  await metadata.getByText('2027').waitFor();
  await button('Blind').click();
  await metadata.waitFor({ state: 'hidden' });
  await button('Blind').click();
  await button('Clear the query').click();

  await window.go('Report');
  await page.getByRole('tab', { name: 'Groups' }).click();
  await page.getByLabel('Group by').selectOption('meta.difficulty');
  await page.getByLabel('and by').selectOption('qtype');
  const table = page.getByRole('table', { name: 'Scores by difficulty and question type' });
  await table.getByText('a real gain').first().waitFor();
  await table.getByRole('button', { name: 'hard × who' }).click();
  await expect.poll(sliceSize).toBe('20 of 180 questions');
  expect(window.errors).toEqual([]);
});
