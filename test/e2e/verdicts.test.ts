import { expect, test } from 'vitest';
import { lineageWorkspace } from '../support/lineage.ts';
import { addTowns } from '../support/report.ts';
import { addDataset, digitPassages } from '../support/training.ts';
import { launchWindow } from '../support/window.ts';
import { openCore } from '../support/workspace.ts';

const verdictOf = (page) => page.getByRole('region', { name: 'Is the gain real?' });

test('what could be noise among four runs, or in a search, is still so in a view of its own', async () => {
  const core = openCore();
  const skills = [0.4, 0.52, 0.56, 0.62];
  await addTowns(core, ['a', 'b', 'c', 'd'], { passages: 90, skill: (run) => skills[run] });
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  /** Opens the first difference whose interval leaves zero out, though it could be noise, and reports on it. */
  async function openUnproven(table) {
    const row = table
      .getByRole('row')
      .filter({ hasText: 'could be noise' })
      .filter({ hasText: /\+[\d.]+ to \+/ });
    await row
      .first()
      .getByRole('button', { name: / to \+/ })
      .click();
    await page.getByRole('heading', { name: 'Compare', level: 1 }).waitFor();
    await window.go('Report');
    await page.getByRole('tab', { name: 'Scores' }).click();
    await expect
      .poll(() => verdictOf(page).innerText())
      .toMatch(/F1, could be noise[^]*that this view was chosen from/);
  }

  await window.go('Report');
  await openUnproven(page.getByRole('table', { name: 'Differences in F1' }));
  await window.screenshot('report-among');

  await page.getByRole('combobox', { name: 'Query' }).fill('');
  await page.getByRole('tab', { name: 'Where they differ' }).click();
  await expect.poll(() => page.getByRole('search', { name: 'Slice' }).innerText()).not.toMatch(/\d of \d/);
  await openUnproven(page.getByRole('table', { name: /gains most/ }));
  expect(window.errors).toEqual([]);
});

test('questions that a run learnt from are set aside, counted and one click away', async () => {
  const { core, from, datasetId, train, predict } = await lineageWorkspace();
  const tuned = await train(datasetId);
  await predict(from, datasetId, 'before');
  await predict(tuned, datasetId, 'after');
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  await window.go('Report');
  await verdictOf(page).getByText('No verdict on training questions').waitFor();
  await window.screenshot('report-trained-on');

  const mixed = await addDataset(core, 'mixed', [...digitPassages('the', 10), ...digitPassages('fresh', 15)]);
  await predict(from, mixed, 'start');
  await predict(tuned, mixed, 'tuned');
  await page.getByRole('combobox', { name: 'Dataset' }).selectOption(String(mixed));
  await verdictOf(page).getByText('Set aside 10 questions that a compared run learnt from.').waitFor();
  await verdictOf(page).getByText('from 15 questions on 15 passages').waitFor();
  await window.screenshot('report-set-aside');
  expect(await window.accessibilityFindings()).toEqual([]);

  await page.getByRole('button', { name: '10 trained on' }).click();
  await page.getByRole('heading', { name: 'Compare', level: 1 }).waitFor();
  await expect.poll(() => page.getByRole('search', { name: 'Slice' }).innerText()).toContain('10 of 25 questions');
  await expect.poll(() => page.getByRole('article').getByText('trained on').count()).toBe(1);
  await window.screenshot('compare-trained-on');
  expect(window.errors).toEqual([]);
});
