import { expect, test } from 'vitest';
import { ARABIC, CHINESE, CHINESE_ANSWERS } from '../support/languages.ts';
import { addDataset, addRun } from '../support/runs.ts';
import { launchWindow } from '../support/window.ts';
import { openCore } from '../support/workspace.ts';

test('the rules are shown and changed, and Arabic runs from right to left', async () => {
  const core = openCore();
  const arabic = await addDataset(core, 'bridges', ARABIC);
  await addRun(core, arabic, 'first', { a1: 'عام 1931 فوق النهر' });
  await addRun(core, arabic, 'second', { a1: 'الجِسْرُ القديم عام 1902' });
  const chinese = await addDataset(core, 'town', CHINESE);
  await addRun(core, chinese, 'guess', CHINESE_ANSWERS);
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const openDataset = async (name) => {
    await window.go('Datasets');
    await page
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .first()
      .click();
    return page.getByRole('region', { name, exact: true });
  };

  const town = await openDataset('town');
  await town.getByText('75.0').first().waitFor();
  await button('MLQA, Chinese').click();
  await page.getByRole('combobox', { name: 'Rules' }).selectOption('squad1');
  await window.screenshot('languages-rules');
  expect(await window.accessibilityFindings()).toEqual([]);
  await button('Score again').click();
  await button('SQuAD 1.1').waitFor();
  await expect.poll(() => town.getByText('75.0').count()).toBe(0);

  const bridges = await openDataset('bridges');
  await bridges.locator('.prose[dir=rtl]').waitFor();
  await window.screenshot('languages-dataset');
  await bridges
    .getByRole('button', { name: /^Compare/ })
    .first()
    .click();
  const [gone, come] = ['del', 'ins'].map((tag) => page.locator(`.diff ${tag}`).first());
  await expect.poll(() => gone.textContent()).toBe('1902');
  expect((await gone.boundingBox()).x).toBeGreaterThan((await come.boundingBox()).x);
  await window.screenshot('languages-compare');
  await window.close();
  expect(window.errors).toEqual([]);
});
