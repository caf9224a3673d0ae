import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchWindow } from '../support/window.ts';
import { cli, tempFolder } from '../support/workspace.ts';

let window, page;
beforeAll(async () => {
  window = await launchWindow(tempFolder(), { firstStart: true });
  page = window.page;
});

test('the first start shows the sample, with real answers that disagree', async () => {
  await page.getByText(/They disagree on \d+ of 60 questions/).waitFor();
  await page.getByRole('button', { name: /^(CPU|GPU) · / }).waitFor();
  await expect.poll(() => page.getByRole('button', { name: 'Fine-tune on the sample' }).isEnabled()).toBe(true);
  await window.screenshot('home');
  expect(await window.accessibilityFindings()).toEqual([]);
});

test('the window sees what the command line does, and the other way round', async () => {
  await cli(window.workspace, ['delete', 'run', 'sample-tuned']);
  await page.getByText('1 run', { exact: true }).waitFor();
  await window.menu('trash');
  await page.getByRole('button', { name: 'Restore sample-tuned' }).waitFor();
  await window.screenshot('trash');
  await page.getByRole('button', { name: 'Restore sample-tuned' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByText('2 runs', { exact: true }).waitFor();
  expect((await cli(window.workspace, ['list', 'runs'])).json).toHaveLength(2);
});

test('File > Back Up writes a workspace', async () => {
  const backup = join(tempFolder(), 'backup');
  await window.answerDialogs(backup);
  await window.menu('backup');
  await page.getByText(`Saved ${backup}`).waitFor();
  expect(existsSync(join(backup, 'spanwise.db'))).toBe(true);
  expect(window.errors).toEqual([]);
});

describe('closed by default', () => {
  const requests = [];
  const server = createServer((request, response) => (requests.push(request.url), response.end('page')));
  let address;
  beforeAll(async () => {
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    address = `http://127.0.0.1:${server.address().port}/`;
  });
  afterAll(() => server.close());

  test('the page is sandboxed and isolated, with the bridge and no Node', async () => {
    const preferences = await window.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    const reach = await page.evaluate(() => [typeof require, typeof process, Object.keys(globalThis.spanwise)]);
    expect(reach).toEqual(['undefined', 'undefined', ['call', 'onEvent', 'pathOf']]);
  });

  test('calls are checked by name and by input', async () => {
    const call = (...args) => page.evaluate(([name, input]) => globalThis.spanwise.call(name, input), args);
    for (const wrong of [
      ['constructor', {}],
      [7, {}],
      ['datasets.get', { id: 'one' }],
      ['desktop.copy', {}],
      ['jobs.start', { kind: 'train', input: {} }],
    ]) {
      expect(await call(...wrong)).toMatchObject({ ok: false, failure: { kind: 'usage' } });
    }
  });

  test('a call from any other window is refused', async () => {
    const outcome = await window.app.evaluate(async ({ app, BrowserWindow }) => {
      const other = new BrowserWindow({
        show: false,
        webPreferences: { preload: `${app.getAppPath()}/out/preload/index.cjs` },
      });
      await other.loadURL('about:blank');
      return other.webContents.executeJavaScript(`spanwise.call('datasets.list', {})`).finally(() => other.destroy());
    });
    expect(outcome).toMatchObject({ ok: false, failure: { kind: 'refused' } });
  });

  test('the page runs no inline script, reaches no server, opens no window and goes nowhere', async () => {
    const seen = await page.evaluate(async (url) => {
      document.body.append(Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }));
      const fetched = await fetch(url).then(
        () => true,
        () => false,
      );
      return { ran: 'ran' in globalThis, fetched, opened: open(url) !== null };
    }, address);
    expect(seen).toEqual({ ran: false, fetched: false, opened: false });

    const navigation = await window.app.evaluate(({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
      return new Promise((resolve) =>
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      );
    }, address);
    expect(navigation).toBe(true);
    expect(requests).toEqual([]);
  });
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
