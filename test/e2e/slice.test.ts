import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addExample } from '../support/runs.ts';
import { launchWindow } from '../support/window.ts';
import { openCore, tempFolder } from '../support/workspace.ts';

test('a slice is clicked, typed, saved, exported, and still there after a restart', async () => {
  const core = openCore();
  await addExample(core);
  let window = await launchWindow(core.workspace.folder);
  let { page } = window;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const box = () => page.getByRole('combobox', { name: 'Query' });
  const shows = (size) => page.getByRole('search').getByText(size, { exact: true }).waitFor();
  const look = async (name) => {
    await window.screenshot(`slice-${name}`);
    expect(await window.accessibilityFindings()).toEqual([]);
  };
  await window.go('Compare');
  await shows('7 questions');

  await button('Disagree').click();
  await shows('6 of 7 questions');
  await button('B right, A wrong').click();
  await shows('2 of 7 questions');
  await expect.poll(() => box().inputValue()).toBe('right:tuned wrong:base');
  await window.menu('back');
  await shows('6 of 7 questions');

  await box().press('End');
  await box().pressSequentially(' dom');
  await box().press('Tab');
  await page.getByRole('option', { name: 'town news', exact: true }).waitFor();
  await look('completion');
  await box().press('ArrowDown');
  await box().press('Enter');
  await shows('4 of 7 questions');
  await expect.poll(() => box().inputValue()).toBe('differ:any domain:history ');

  await box().pressSequentially('right:bsae');
  await page.getByRole('alert').getByText('Did you mean base?').waitFor();
  await expect.poll(() => page.getByRole('search').locator('mark').textContent()).toBe('bsae');
  await window.screenshot('slice-error');
  await box().press('Escape');

  await button('Add a filter').click();
  await page.getByLabel('Filter by').selectOption('Error kind');
  await page.getByRole('combobox', { name: 'Run', exact: true }).selectOption('base');
  await page.getByLabel('Too long').check();
  await page.getByLabel('Too short').check();
  await look('builder');
  await button('Add').click();
  await shows('2 of 7 questions');
  await button('Not domain:history').click();
  await shows('0 of 7 questions');
  await button('Remove -domain:history').click();
  await shows('2 of 7 questions');
  await expect.poll(() => box().inputValue()).toBe('differ:any kind@base:long,short');
  await page.keyboard.press('Escape');

  await button('Saved slices').click();
  await page.getByLabel('Name of the slice').fill('boundaries');
  await page.keyboard.press('Enter');
  await button('Saved slices boundaries').waitFor();

  await page.getByTitle('Choose runs').click();
  await page.getByRole('checkbox', { name: 'late' }).uncheck();
  await button('Put tuned first').click();
  await look('runs');
  await page.keyboard.press('Escape');

  const file = join(tempFolder(), 'slice.csv');
  await window.answerDialogs(file);
  await button('Export CSV').click();
  for (const column of ['Domain', 'Question', 'EM and F1'])
    await page.getByRole('checkbox', { name: column, exact: true }).uncheck();
  await page.getByRole('checkbox', { name: 'Error kinds' }).check();
  await look('export');
  await button('Export').click();
  await page.getByText(`Saved ${file}`).waitFor();
  expect(readFileSync(file, 'utf8').split('\r\n').slice(0, 2)).toEqual([
    '\uFEFFid,gold,tuned answer,tuned kind,base answer,base kind',
    'year,1874,1874,exact,in 1874,long',
  ]);
  expect(window.errors).toEqual([]);

  await window.close();
  window = await launchWindow(window.workspace, { userData: window.userData });
  ({ page } = window);
  await shows('2 of 7 questions');
  await window.go('Report');
  await page.getByRole('heading', { name: 'Report', exact: true }).waitFor();
  await button('Clear the query').click();
  await shows('7 questions');
  await button('Saved slices').click();
  await page.getByRole('button', { name: /^boundaries/ }).click();
  await shows('2 of 7 questions');
  await expect.poll(() => page.getByTitle('Choose runs').textContent()).toMatch(/A\s*tuned\s*B\s*base/);
  expect(window.errors).toEqual([]);
});
