import { beforeAll, expect, test } from 'vitest';
import { datasetBench, lines } from '../support/datasets.ts';
import { submitImport } from '../support/import-dialog.ts';
import { launchWindow } from '../support/window.ts';
import { workbook } from '../support/workbook.ts';

const { file } = datasetBench();
let window, page;
beforeAll(async () => {
  window = await launchWindow();
  ({ page } = window);
  await window.go('Datasets');
});

const ROWS = [
  ['Question', 'Passage', 'Answer'],
  ['Who rows?', 'Ines rows, and Bo steers.', 'Ines'],
  ['Who steers?', 'Ines rows, and Bo steers.', null],
  ['Who bails?', 'Ines rows, and Bo steers.', null],
];
const tsv = (rows) => rows.map((cells) => `${cells.join('\t')}\n`).join('');
const dialog = () => page.getByRole('dialog');
const choice = () => dialog().getByRole('combobox', { name: 'Blank answers' });

async function offer(path) {
  await window.answerDialogs(path);
  await window.menu('import');
  await dialog().getByLabel('Dataset name').waitFor();
}

test("a half-labelled workbook's blanks are unlabelled", async () => {
  await offer(file(await workbook({ Quiz: ROWS }), 'half.xlsx'));
  await expect.poll(() => choice().inputValue()).toBe('unlabelled');
  await expect.poll(() => dialog().innerText()).toContain('The file has 2 blank answers.');
  expect(await window.accessibilityFindings()).toEqual([]);
  await window.screenshot('import-blanks');
  await submitImport(
    window,
    'Imported half: 3 questions on 1 passage (2 unlabelled). 2 blank answers became unlabelled.',
  );
  await window.screenshot('import-blanks-done');
});

test('the user can say that blanks mean no answer', async () => {
  await offer(file(tsv(ROWS), 'told.tsv'));
  await choice().selectOption('unanswerable');
  await submitImport(
    window,
    'Imported told: 3 questions on 1 passage (2 unanswerable). 2 blank answers became unanswerable.',
  );
});

test('a file with blanks and empty lists keeps them apart', async () => {
  const rows = [['Ines'], [], null].map((answers, i) => ({ question: `Q${i}?`, context: 'Ines rows.', answers }));
  await offer(file(lines(...rows), 'mixed.jsonl'));
  await expect
    .poll(() => choice().locator('option:checked').innerText())
    .toContain('an empty list of answers is unanswerable');
  await submitImport(window, '1 blank answer became unlabelled, and 1 blank answer became unanswerable.');
});

test('a table without blanks offers no choice', async () => {
  await offer(file(tsv(ROWS.slice(0, 2)), 'full.tsv'));
  await expect.poll(() => choice().count()).toBe(0);
  await submitImport(window, 'Imported full: 1 question on 1 passage.');
});
