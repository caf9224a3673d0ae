import { beforeAll, expect, test } from 'vitest';
import { datasetBench, lines } from '../support/datasets.ts';
import { submitImport } from '../support/import-dialog.ts';
import { csv, ORCHARD } from '../support/orchard.ts';
import { launchWindow } from '../support/window.ts';

const { file } = datasetBench();
let window, page;
beforeAll(async () => {
  window = await launchWindow();
  ({ page } = window);
  await window.go('Datasets');
});

const dialog = () => page.getByRole('dialog');
const choice = (name) => dialog().getByRole('combobox', { name, exact: true });

async function offer(content, name) {
  await window.answerDialogs(file(content, name));
  await window.menu('import');
}

test('a sheet in another encoding becomes a dataset and its runs', async () => {
  const cells = (r) => [r.id, r.question, r.context, r.answer, r.guess, r.answer, 'Zoé'];
  await offer(Buffer.from(csv('id,question,context,gold,bert_answer,llama,author', cells), 'latin1'), 'orchard.csv');
  await dialog().getByText('is not UTF-8 text').waitFor();
  await window.screenshot('import-encoding');
  await choice('Encoding').selectOption('windows-1252');
  await dialog().getByRole('cell', { name: 'Zoé' }).first().waitFor();
  await expect.poll(() => dialog().getByRole('checkbox', { name: 'bert_answer' }).isChecked()).toBe(true);
  await dialog().getByRole('checkbox', { name: 'llama' }).check();
  expect(await window.accessibilityFindings()).toEqual([]);
  await window.screenshot('import-runs');
  await submitImport(window, 'It has 2 runs.');
  await page.getByText('orchard-llama').first().waitFor();
});

test('the columns of predictions are chosen as those of a dataset are', async () => {
  const rows = ORCHARD.map(({ id, guess }) => ({ nr: id, out: { said: guess, sure: 0.75 }, model: 'mine' }));
  await offer(lines(...rows), 'mine.jsonl');
  await choice('Import as').selectOption('predictions');
  await dialog().getByText('does not hold predictions').waitFor();
  await choice('Id').selectOption('nr');
  await choice('Answer').selectOption('out.said');
  await choice('Confidence').selectOption('out.sure');
  await expect
    .poll(() => dialog().getByRole('list', { name: 'First answers' }).innerText())
    .toMatch(/o2\s+in 1962\s+75/);
  await expect.poll(() => choice('Dataset').locator('option:checked').innerText()).toContain('orchard (3 of 3 ids)');
  await window.screenshot('import-predictions');
  await submitImport(window, 'Imported mine: 3 answers.');
});
