import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { _electron } from 'playwright-core';
import { appArguments, electronProgram } from '../../build/setup/electron.ts';
import { atEnd, root, tempFolder } from './workspace.ts';

/** Chromium's sandbox refuses root. In a user namespace, root's process is an ordinary user's. */
const AS_USER = 'unshare --user --map-user=1000 --map-group=1000';

/** The sandbox makes namespaces of its own, which some systems and containers forbid. */
export const canSandbox = () =>
  spawnSync(`${AS_USER} unshare --user --pid --net --fork true`, { shell: true }).status === 0;

function electronAsUser() {
  const script = join(tempFolder(), 'electron');
  writeFileSync(script, `#!/bin/sh\nexec ${AS_USER} '${electronProgram}' "$@"\n`, { mode: 0o755 });
  return script;
}

/** Opens the built app in real Electron. Pass the same `userData` again to restart as the same user. */
export async function launchWindow(
  workspace = tempFolder(),
  { userData = tempFolder(), env = {}, firstStart = false, sandboxed = false } = {},
) {
  const settings = join(userData, 'settings.json');
  if (!firstStart && !existsSync(settings)) writeFileSync(settings, JSON.stringify({ welcomed: true }));
  const args = [`--user-data-dir=${userData}`, `--workspace=${workspace}`];
  const app = await _electron.launch({
    executablePath: sandboxed ? electronAsUser() : electronProgram,
    args: sandboxed ? [root, ...args] : appArguments(...args),
    // Otherwise Playwright adds --no-sandbox, whoever runs it.
    chromiumSandbox: sandboxed,
    env: { ...process.env, ...env },
    colorScheme: 'light',
    timeout: 120_000,
  });
  let closed = false;
  app.once('close', () => (closed = true));
  const close = async () => {
    if (closed) return;
    closed = true;
    await app.evaluate(({ dialog }) => void (dialog.showMessageBoxSync = () => 1));
    await app.close();
  };
  atEnd(close);

  const page = await app.firstWindow({ timeout: 120_000 });
  page.setDefaultTimeout(60_000);
  /** Uncaught errors of the page; a test ends by expecting none. */
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const screens = page.getByRole('navigation', { name: 'Screens' });
  await screens.waitFor();

  /** The process that the core runs in. */
  const hostPid = () =>
    app.evaluate(({ app }) => app.getAppMetrics().find(({ serviceName }) => serviceName?.startsWith('node')).pid);

  async function inBothThemes(look) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      await look(colorScheme);
    }
  }

  return {
    app,
    page,
    errors,
    workspace,
    userData,
    close,
    hostPid,

    /** Opens a screen by its title in the sidebar. */
    go: (title) => screens.getByRole('button', { name: title, exact: true }).click(),

    /** Chooses an item of the native menu by its id. */
    menu: (id) => app.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id),

    /** Makes the native open and save dialogs answer with these paths. */
    answerDialogs: (...paths) =>
      app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
      }, paths),

    /** Acts while the core answers nothing, as when it is busy with a large import. */
    async whileCoreStalls(act) {
      const host = await hostPid();
      process.kill(host, 'SIGSTOP');
      try {
        await act();
      } finally {
        process.kill(host, 'SIGCONT');
      }
    },

    /** Writes test-results/NAME-light.png and NAME-dark.png. */
    screenshot: (name) =>
      inBothThemes((theme) => page.screenshot({ path: join(root, `test-results/${name}-${theme}.png`) })),

    /** The serious and critical findings of axe-core, light and dark. */
    async accessibilityFindings() {
      const findings = [];
      await inBothThemes(async (theme) => {
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        for (const { id, impact, nodes } of violations) {
          if (impact === 'serious' || impact === 'critical') findings.push(`${theme} ${id}: ${nodes[0].html}`);
        }
      });
      return findings;
    },
  };
}
