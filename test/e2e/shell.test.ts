import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchWindow } from '../support/window.ts';
import { cli, tempFolder } from '../support/workspace.ts';

const firstStart = () => launchWindow(tempFolder(), { firstStart: true });

test('the first start shows the sample, with real answers that disagree', async () => {
  const window = await firstStart();
  const { page } = window;
  await page.getByText(/They disagree on \d+ of 60 questions/).waitFor();
  await page.getByRole('button', { name: /^(CPU|GPU) · / }).waitFor();
  await expect.poll(() => page.getByRole('button', { name: 'Fine-tune on the sample' }).isEnabled()).toBe(true);
  await window.screenshot('home');
  expect(await window.accessibilityFindings()).toEqual([]);
  expect(window.errors).toEqual([]);
});

test('the window sees what the command line does, and the other way round', async () => {
  const window = await firstStart();
  const { page } = window;
  await page.getByText('2 runs', { exact: true }).waitFor();
  await cli(window.workspace, ['delete', 'run', 'sample-tuned']);
  await page.getByText('1 run', { exact: true }).waitFor();
  await window.menu('trash');
  await page.getByRole('button', { name: 'Restore sample-tuned' }).waitFor();
  await window.screenshot('trash');
  await page.getByRole('button', { name: 'Restore sample-tuned' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByText('2 runs', { exact: true }).waitFor();
  expect((await cli(window.workspace, ['list', 'runs'])).json).toHaveLength(2);
  expect(window.errors).toEqual([]);
});

test('File > Back Up writes a workspace', async () => {
  const window = await launchWindow();
  const backup = join(tempFolder(), 'backup');
  await window.answerDialogs(backup);
  await window.menu('backup');
  await window.page.getByText(`Saved ${backup}`).waitFor();
  expect(existsSync(join(backup, 'spanwise.db'))).toBe(true);
  expect(window.errors).toEqual([]);
});

test('a page that crashes is offered again, on the same host', async () => {
  const { app, hostPid } = await launchWindow();
  const before = await hostPid();
  const { ok } = await app.evaluate(async ({ BrowserWindow, dialog }) => {
    dialog.showMessageBox = () => new Promise((answer) => setTimeout(answer, 100, { response: 0 }));
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await new Promise((loaded) => webContents.once('did-finish-load', loaded));
    return webContents.executeJavaScript(`spanwise.call('datasets.list', {})`);
  });
  expect({ ok, sameHost: (await hostPid()) === before }).toEqual({ ok: true, sameHost: true });
});
