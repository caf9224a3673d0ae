import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { adapt } from '../support/adapt.ts';
import { addRun, addDataset as addPool, MILL } from '../support/runs.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { addDataset, distinctPassages } from '../support/training.ts';
import { launchWindow } from '../support/window.ts';
import { openCore, tempFolder } from '../support/workspace.ts';

test('Home removes an adaptation without a trial, draws a curve, and leads to labelling by keyboard', async () => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  vi.stubEnv('HF_HUB_CACHE', tempFolder());
  const core = openCore();
  const from = await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 1 } });
  const datasetId = await addDataset(core, 'train', distinctPassages('the', 60));
  const failed = await adapt(core, { name: 'lost', datasetId, from: [from], baseline: 'deepset/tinyroberta-squad2' });
  expect([failed.job.state, failed.tried]).toEqual(['failed', []]);
  const pool = await addPool(core, 'pool', [
    ['d', MILL, [['year', 'When was it built?', 'unlabelled']]],
    ['d', `${MILL} Again.`, [['built', 'Who built it?', 'unlabelled']]],
  ]);
  await addRun(core, pool, 'a', { year: '1874', built: 'Mara Lund' });
  await addRun(core, pool, 'b', { year: '1874', built: 'Otto' });

  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'lost (unfinished)' }).click();
  await page.getByRole('button', { name: 'Remove…' }).click();
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('button', { name: 'What next?' }).click();
  expect(await core.call('adapt.list', {})).toEqual([]);

  await page.getByRole('button', { name: 'Draw a learning curve…' }).click();
  await dialog.getByText(/It will download distilbert/).waitFor();
  await dialog.getByLabel('Starting model').selectOption('');
  await window.answerDialogs(from);
  await dialog.getByRole('button', { name: 'Folder…' }).click();
  await dialog.getByText(/Fine-tune tiny on about 10, 20 and 40/).waitFor();
  await window.screenshot('curve-plan');
  await dialog.getByRole('button', { name: 'Start', exact: true }).click();
  await page.getByText(/with 3 seeds/).waitFor();
  await page.getByLabel('More labels').fill('100');
  await page.getByText(/From 60 to 160 labels, the projected gain/).waitFor();
  await window.screenshot('what-next');
  expect(await window.accessibilityFindings()).toEqual([]);

  await page.getByRole('button', { name: 'Label next' }).click();
  await page.getByRole('heading', { name: 'Who built it?' }).waitFor();
  await window.screenshot('label-next');
  for (const key of ['ArrowRight', 'g', 'j']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'When was it built?' }).waitFor();
  await page.getByText('1 labelled, 1 to go').waitFor();
  await page.keyboard.press('u');
  await page.getByText('2 labelled, 0 to go').waitFor();
  await window.go('Report');
  await page.getByRole('tab', { name: 'Scores', selected: true }).waitFor();
  expect(window.errors).toEqual([]);
});
