import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compareDriver } from '../support/compare.ts';
import { addDataset, MILL } from '../support/runs.ts';
import { launchWindow } from '../support/window.ts';
import { openCore, tempFolder } from '../support/workspace.ts';

const QUESTIONS = 70;
const TAGS = 30;

async function openCompare() {
  const core = openCore();
  const { db, folder } = core.workspace;
  const questions = Array.from({ length: QUESTIONS }, (_, index) => [`q${index}`, `Who, ${index}?`, 'Otto']);
  const dataset = await addDataset(core, 'mill', [['history', MILL, questions]]);
  const window = await launchWindow(folder);
  onTestFinished(window.close);
  const driver = compareDriver(() => ({ window }));
  // Electron decides about unloading, and Playwright must not try to.
  window.page.on('dialog', () => {});
  await window.go('Compare');
  await driver.opened('q0');
  const column = (sql) => db.prepare(sql).pluck().all();
  return {
    ...window,
    ...driver,
    core,
    dataset,
    exited: new Promise((closed) => window.app.once('close', closed)),
    closeWindow: () => window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
    status: () => expect.poll(() => window.page.locator('main [role=status]').last().innerText()),
    tagged: () => column('SELECT key FROM taggings JOIN questions ON id = question_id ORDER BY id'),
    notes: () => column(`SELECT key || ': ' || notes.text FROM notes JOIN questions ON id = question_id ORDER BY id`),
    /** Answers the desktop's questions with this button, and keeps them in `asked`. */
    answerWith: (button) =>
      window.app.evaluate(({ dialog }, response) => {
        globalThis.asked = [];
        dialog.showMessageBoxSync = (_window, { message, detail }) => {
          globalThis.asked.push(`${message}. ${detail}`);
          return response;
        };
      }, button),
    asked: () => expect.poll(() => window.app.evaluate(() => globalThis.asked)),
  };
}

const firstKeys = (count) => Array.from({ length: count }, (_, index) => `q${index}`);

const WAYS_OUT = {
  'closing the window': ({ closeWindow }) => closeWindow(),
  Quit: ({ app }) => app.evaluate(({ app }) => app.quit()),
  async SIGTERM({ app, hostPid }) {
    process.kill(await hostPid(), 'SIGTERM');
    process.kill(await app.evaluate(() => process.pid), 'SIGTERM');
  },
};

test.each(Object.keys(WAYS_OUT))('%s waits for tags and a note that were typed ahead of the core', async (way) => {
  const window = await openCompare();
  await window.whileCoreStalls(async () => {
    await window.press(`${'1 j '.repeat(TAGS)}n`);
    await window.type('Last words');
    await window.status().toBe('Saving…');
    await WAYS_OUT[way](window);
  });
  await window.exited;
  expect(window.tagged()).toEqual(firstKeys(TAGS));
  expect(window.notes()).toEqual([`q${TAGS}: Last words`]);
});

test.each(['another screen', 'a reload', 'another workspace'])('edits outlive %s', async (way) => {
  const window = await openCompare();
  const { page } = window;
  const other = tempFolder();
  await window.answerDialogs(other);
  await page.evaluate(() => (globalThis.isFirstPage = true));
  await window.whileCoreStalls(async () => {
    await window.press('1 j 1 j 2 2 1 j n');
    await window.type('Last words');
    if (way === 'another workspace') await window.menu('workspace');
    else if (way === 'a reload') {
      await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].reload());
    } else {
      await window.menu('go:home');
      await page.locator('footer').getByText('Saving…').waitFor();
    }
  });
  if (way === 'another screen') await page.locator('footer').getByText('Saved', { exact: true }).waitFor();
  else await page.waitForFunction(() => !globalThis.isFirstPage && document.querySelector('footer'));
  if (way === 'another workspace') await page.getByTitle(`Show ${other}`).waitFor();
  expect(window.tagged()).toEqual(firstKeys(3));
  expect(window.notes()).toEqual(['q3: Last words']);
  expect(window.errors).toEqual([]);
});

test('a note is saved while a large import runs', async () => {
  const window = await openCompare();
  const file = join(tempFolder(), 'large.csv');
  const rows = Array.from({ length: 150_000 }, (_, index) => `${index},Who ran ${index}?,Ann ran ${index} miles.,Ann`);
  writeFileSync(file, ['id,question,context,answer', ...rows].join('\n'));
  const input = { name: 'large', files: [{ path: file }] };
  await window.page.evaluate((job) => globalThis.spanwise.call('jobs.start', job), { kind: 'datasets.import', input });
  await window.press('1 n');
  await window.type('Meanwhile');
  await window.status().toBe('Saved: Write a note');
  expect(window.notes()).toEqual(['q0: Meanwhile']);
  expect(await window.core.call('jobs.list', {})).toMatchObject([{ state: 'running' }]);

  await window.type(', and more');
  await window.close();
  expect(window.notes()).toEqual(['q0: Meanwhile, and more']);
  expect(window.tagged()).toEqual(['q0']);
});

test('a save that fails keeps its text and the window, until it is tried again', async () => {
  const window = await openCompare();
  const { page } = window;
  const { db } = window.core.workspace;
  db.exec(`CREATE TRIGGER failing BEFORE INSERT ON notes BEGIN SELECT raise(ABORT, 'The disk failed'); END`);
  await window.press('n');
  await window.type('Precious\n');
  await window.status().toBe('Not saved: The disk failed');
  await window.press('j 1');
  await window.opened('q1');
  await window.press('k');
  await window.opened('q0');
  await expect.poll(() => page.getByRole('textbox', { name: 'Note' }).inputValue()).toBe('Precious');

  await window.answerWith(0);
  await window.closeWindow();
  await window.asked().toEqual(['1 edit not saved. A note: The disk failed']);
  await page.getByRole('button', { name: '1 edit not saved' }).click();
  await window.screenshot('not-saved');
  expect(await window.accessibilityFindings()).toEqual([]);
  db.exec('DROP TRIGGER failing');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect.poll(window.notes).toEqual(['q0: Precious']);
  await page.getByText('not saved').first().waitFor({ state: 'detached' });
});

test('a note that the core died on is saved when it is back', async () => {
  const window = await openCompare();
  await window.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = () => new Promise((answer) => setTimeout(answer, 100, { response: 0 }));
  });
  const host = await window.hostPid();
  process.kill(host, 'SIGSTOP');
  await window.press('n');
  await window.type('Precious\n');
  process.kill(host, 'SIGKILL');
  await expect.poll(window.notes).toEqual(['q0: Precious']);
  await expect.poll(() => window.page.getByRole('textbox', { name: 'Note' }).inputValue()).toBe('Precious');
});

test('closing saves a tag that is being renamed, and asks about a question that is being written', async () => {
  const window = await openCompare();
  const { page, core } = window;
  await window.answerWith(0);
  await window.press('w');
  await window.type('Who else?');
  await window.closeWindow();
  await window.asked().toEqual(['1 edit not saved. A new question has not been added yet']);
  await window.press('Escape');

  await page.getByRole('button', { name: 'Annotations', exact: true }).click();
  await page.getByRole('button', { name: 'Edit the tags…' }).click();
  await window.whileCoreStalls(async () => {
    await page.getByRole('textbox', { name: 'Name of distractor' }).fill('decoy');
    await page.getByRole('textbox', { name: 'Meaning of distractor' }).fill('Half typed');
    await window.closeWindow();
  });
  await window.exited;
  expect((await core.call('annotations.tags', {}))[0]).toMatchObject({ name: 'decoy', description: 'Half typed' });
});

test('quick tags that take their questions out of the slice skip none, across the pages of the list', async () => {
  const window = await openCompare();
  await window.press('/');
  await window.type('-tag:distractor\n');
  await window.page.locator('[role=listbox]:focus').waitFor();
  await window.whileCoreStalls(() => window.press(`${'1 j '.repeat(54)}1`));
  await window.page.getByText('No longer in the slice').waitFor();
  await window.opened('q54');
  await window.status().toBe('Saved: Put distractor on the question');
  await window.press('j');
  await window.opened('q55');
  expect(window.tagged()).toEqual(firstKeys(55));
});
