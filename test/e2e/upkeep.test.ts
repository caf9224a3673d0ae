import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainingWorkspace } from '../support/training.ts';
import { launchWindow } from '../support/window.ts';

test('a dataset that a paused job needs says so, and can be deleted once the job is cancelled', async () => {
  const { core, from, datasetId } = await trainingWorkspace();
  const { id } = core.queue.add('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1e6 } });
  await core.call('jobs.pause', { id });
  await core.call('jobs.wait', { id });
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  const askToDelete = async () => {
    await page.getByRole('button', { name: 'More for train' }).click();
    await page.getByRole('button', { name: 'Delete' }).click();
  };
  await window.go('Datasets');
  await page
    .getByRole('button', { name: /^train/ })
    .first()
    .click();
  await askToDelete();
  await page.getByText(`Job ${id}, "Train tuned on train", is paused and needs it.`).waitFor();
  await window.screenshot('needed-by-a-job');
  expect(await window.accessibilityFindings()).toEqual([]);
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await core.call('jobs.cancel', { id });
  await askToDelete();
  await page.getByText('Moved train to the trash.').waitFor();
  expect(window.errors).toEqual([]);
});

test('a backup into the workspace is refused with the reason', async () => {
  const window = await launchWindow();
  await window.answerDialogs(join(window.workspace, 'copy'));
  await window.menu('backup');
  await expect.poll(() => window.page.getByText('cannot lie inside the workspace').count()).toBeGreaterThan(0);
});
