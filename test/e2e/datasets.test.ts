import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { datasetBench, qa, squad } from '../support/datasets.ts';
import { launchWindow } from '../support/window.ts';
import { openCore } from '../support/workspace.ts';

const { file, folder } = datasetBench();
const locks = squad(
  ...Array.from({ length: 400 }, (_, i) => [
    `Lock ${i} was built by the Weir family.`,
    qa(`lock-${i}`, `Who built lock ${i}?`, ['Weir family', 23 + String(i).length]),
  ]),
);
const mills = squad([
  'The <b>mill</b> grinds rye.',
  qa('rye', 'What is ground?', ['rye', 0]),
  qa('owner', 'Who owns it?', ['the abbey', 0]),
]);

let window, page;
afterEach(async () => {
  expect(window.errors).toEqual([]);
  await window.close();
});

async function open(workspace?) {
  window = await launchWindow(workspace);
  ({ page } = window);
  await window.go('Datasets');
}

async function openRiver() {
  const core = openCore();
  await core.run('datasets.import', {
    files: [file(locks, 'river/locks.json'), file(mills, 'river/mills.json')],
    name: 'river',
  });
  await open(core.workspace.folder);
}

const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const dialog = () => page.getByRole('dialog');
const textOf = (locator) => expect.poll(() => locator.innerText());

async function offer(...paths) {
  await window.answerDialogs(...paths);
  await window.menu('import');
  await dialog().waitFor();
}

async function submit(name) {
  await button(name, dialog()).click();
  await dialog().waitFor({ state: 'detached' });
}

test('imports files as domains with their predictions, and reports repairs, flags and stray ids', async () => {
  await open();
  await page.getByText('No dataset yet').waitFor();
  await offer(
    file(locks, 'river/locks.json'),
    file(mills, 'river/mills.json'),
    file('Id,Predicted\nrye,rye\nstray,x\n', 'first.csv'),
  );
  await expect.poll(() => dialog().getByLabel('Dataset name').inputValue()).toBe('river');
  expect(await window.accessibilityFindings()).toEqual([]);
  await submit('Import');

  await textOf(page.getByRole('region', { name: 'river' })).toContain('402 questions on 401 passages in 2 domains');
  await textOf(page.getByRole('group', { name: 'Import report' })).toMatch(
    /1 question has an answer with no clear place.*1 question had a wrong offset/s,
  );
  await textOf(page.getByRole('region', { name: 'Runs' })).toMatch(
    /1 id not in the dataset, left out: stray.*401 missing/s,
  );
  expect(await window.accessibilityFindings()).toEqual([]);
});

test('browses by keyboard and by search, with the gold marked', async () => {
  await openRiver();
  const list = page.getByRole('group', { name: 'Questions' });
  const question = page.getByRole('article', { name: 'Question' });
  await textOf(question).toContain('Who built lock 0?');
  await textOf(list).toContain('Who built lock 1?');
  await expect.poll(() => list.getByRole('button').count()).toBeLessThan(60);
  await list.press('End');
  await textOf(question).toContain('“the abbey” is not in the passage.');
  await textOf(list).toContain('Who built lock 399?');
  await page.getByRole('searchbox', { name: 'Search' }).fill('is GROUND');
  await textOf(question).toMatch(/What is ground\?.*The <b>mill<\/b> grinds rye\./s);
  await expect.poll(() => question.locator('mark').allInnerTexts()).toEqual(['rye']);
});

test('the search takes queries, ids and parts of words, and keeps the picked question', async () => {
  await openRiver();
  const browser = page.getByRole('region', { name: 'Browse' });
  const search = browser.getByRole('searchbox', { name: 'Search' });
  const total = browser.getByRole('status');
  const question = page.getByRole('article', { name: 'Question' });

  await search.fill('qtype:what');
  await textOf(total).toBe('1 question');
  await search.fill('lock-217');
  await textOf(question).toContain('Who built lock 217?');
  await search.fill('RIND');
  await textOf(total).toBe('2 questions');
  await textOf(browser).toContain('has:RIND');
  await search.press('ArrowDown');
  await textOf(question).toContain('Who owns it?');
  expect(await window.accessibilityFindings()).toEqual([]);
  await window.screenshot('datasets-search');
  await search.fill('');
  await textOf(total).toBe('402 questions');
  await textOf(browser.locator('[aria-current=true]')).toContain('Who owns it?');
  await textOf(question).toContain('Who owns it?');

  await search.fill('qtipe:who');
  await textOf(browser).toMatch(/No question matches.*qtype/s);
  await window.screenshot('datasets-fault');
  await search.fill('qtype:who');
  await browser.getByLabel('Domain').selectOption('mills');
  await textOf(total).toBe('1 question');
  await browser.getByLabel('Show').selectOption('repaired');
  await textOf(total).toBe('0 questions');
});

test('the import report opens in Compare', async () => {
  await openRiver();
  await button('Review flagged').click();
  await textOf(page.getByRole('article', { name: 'Question' })).toContain('is not in the passage');
});

test('maps the columns of a table', async () => {
  await open();
  await offer(file('Frage;Absatz;Antwort\nWer backt?;Ida backt Brot.;Ida\n', 'quiz.csv'));
  await textOf(dialog()).toContain('no question or passage column');
  await expect.poll(() => button('Import', dialog()).isDisabled()).toBe(true);
  for (const [role, header] of Object.entries({ Question: 'Frage', Passage: 'Absatz', Answer: 'Antwort' })) {
    await dialog().getByRole('combobox', { name: role, exact: true }).selectOption(header);
  }
  await textOf(dialog().locator('mark')).toBe('Ida');
  expect(await window.accessibilityFindings()).toEqual([]);
  await submit('Import');
  await textOf(page.getByRole('region', { name: 'quiz' })).toContain('1 question on 1 passage');
});

test('preselects the dataset that predictions answer, and exports them', async () => {
  await openRiver();
  await offer(file({ rye: 'rye', owner: 'abbey' }, 'second.json'));
  await textOf(dialog().locator('option:checked')).toContain('river (2 of 2 ids)');
  await page.keyboard.press('Enter');
  await dialog().waitFor({ state: 'detached' });
  await window.answerDialogs(join(folder, 'second.csv'));
  await button('More for second').click();
  await button('Export as submission CSV…').click();
  await page.getByText(/^Saved .*second\.csv/).waitFor();
  expect(readFileSync(join(folder, 'second.csv'), 'utf8')).toBe('Id,Predicted\r\nowner,abbey\r\nrye,rye\r\n');
});

test('offers to predict on the dataset', async () => {
  await openRiver();
  await button('Predict…').click();
  await textOf(dialog().getByLabel('Dataset').locator('option:checked')).toContain('river');
  await submit('Cancel');
});

test('splits, and exports a part', async () => {
  await openRiver();
  await button('Split…').click();
  await submit('Split');
  await textOf(page.getByRole('region', { name: 'river-held-out' })).toMatch(/80 questions.*seed 42/s);
  await window.answerDialogs(join(folder, 'held.jsonl'));
  await button('Export…').click();
  await dialog().getByLabel('Format').selectOption('jsonl');
  await submit('Export');
  expect(readFileSync(join(folder, 'held.jsonl'), 'utf8').trim().split('\n')).toHaveLength(80);
});

test('a file that is dropped on any screen is offered for import', async () => {
  await open();
  await window.go('Home');
  const dropped = file(squad(['Ida bakes.', qa('ida', 'Who bakes?', ['Ida', 0])]), 'bakery.json');
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files: [dropped], dragOperationsMask: 1 };
  const drag = (type) => input.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  // A window that has only just opened can miss the first events, as it would of a real drag, which keeps sending them.
  const isOffered = async () => {
    await drag('dragEnter');
    await drag('dragOver');
    return page.getByText('Drop to import').isVisible();
  };
  await expect.poll(isOffered).toBe(true);
  // Over another element than the one that it last hovered on.
  await input.send('Input.dispatchDragEvent', { type: 'drop', x: 60, y: 600, data });
  await submit('Import');
  await textOf(page.getByRole('region', { name: 'bakery' })).toContain('1 question on 1 passage');
});

test('names the fault of a bad file, and shows licences before any download', async () => {
  await open();
  await offer(file('{"data": [{"title": "Cu', 'cut.json'));
  await textOf(dialog().getByRole('alert')).toContain('cut.json is cut short');
  await submit('Cancel');
  await button('Public datasets…').click();
  await textOf(dialog().getByRole('row', { name: /RACE/ })).toContain('Non-commercial');
  expect(await window.accessibilityFindings()).toEqual([]);
  await submit('Cancel');
});
