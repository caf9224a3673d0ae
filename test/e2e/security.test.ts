/** Each protection has a test that it alone passes: where two guard one door, one must not hide the other's loss. */
import { readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { canSandbox, launchWindow } from '../support/window.ts';

const sandboxed = canSandbox();
const requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  response.end('page');
});
let window, page, address;
beforeAll(async () => {
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  address = `http://127.0.0.1:${server.address().port}/`;
  window = await launchWindow(undefined, { sandboxed });
  page = window.page;
});
afterAll(() => server.close());

/** What the kernel says of a process. */
const confinementOf = (pid) => ({
  filters: Number(/^Seccomp_filters:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]),
  network: readlinkSync(`/proc/${pid}/ns/net`),
  processes: readlinkSync(`/proc/${pid}/ns/pid`),
});

test("the system filters the page's system calls, and hides the network and other processes", async ({ skip }) => {
  skip(!sandboxed, 'needs Linux with user namespaces');
  const pids = await window.app.evaluate(({ BrowserWindow }) => ({
    desktop: process.pid,
    page: BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  }));
  const outside = confinementOf(pids.desktop);
  const inside = confinementOf(pids.page);
  expect(inside.filters).toBeGreaterThan(outside.filters);
  expect(inside.network).not.toBe(outside.network);
  expect(inside.processes).not.toBe(outside.processes);
});

test('the page is isolated, with the bridge and no Node', async () => {
  const preferences = await window.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
  });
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

test('the page runs no inline script', async () => {
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }));
    return 'ran' in globalThis;
  });
  expect(ran).toBe(false);
});

test("the page's policy stops a request", async () => {
  await page.evaluate(async (url) => {
    globalThis.violated = [];
    document.addEventListener('securitypolicyviolation', (event) => globalThis.violated.push(event.effectiveDirective));
    await fetch(url).catch(() => {});
  }, `${address}policy`);
  await expect.poll(() => page.evaluate(() => globalThis.violated)).toContain('connect-src');
  expect(requests).not.toContain('/policy');
});

test('the session stops a request that no policy covers', async () => {
  const outcome = await window.app.evaluate(async ({ BrowserWindow }, url) => {
    const other = new BrowserWindow({ show: false });
    return other
      .loadURL(url)
      .then(
        () => 'loaded',
        ({ code }) => code,
      )
      .finally(() => other.destroy());
  }, `${address}session`);
  expect(outcome).toBe('ERR_BLOCKED_BY_CLIENT');
  expect(requests).not.toContain('/session');
});

test('the page opens no window', async () => {
  const opened = await page.evaluate(() => {
    const other = open('about:blank');
    other?.close();
    return other !== null;
  });
  expect(opened).toBe(false);
});

test('the page goes nowhere', async () => {
  // A window of its own, so that a page that does leave fails this test alone.
  const { app } = await launchWindow();
  const prevented = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, address);
  expect(prevented).toBe(true);
});

test('the page has no permission, and is given none', async () => {
  const answers = await page.evaluate(async () => ({
    held: (await navigator.permissions.query({ name: 'clipboard-read' })).state,
    asked: await Notification.requestPermission(),
  }));
  expect(answers).toEqual({ held: 'denied', asked: 'denied' });
});
