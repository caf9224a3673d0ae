import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../../src-main/contract/models.ts';
import { filesOf, startHub } from '../support/hub.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { launchWindow } from '../support/window.ts';
import { cli, root, tempFolder } from '../support/workspace.ts';

const sample = (part) =>
  readdirSync(join(root, 'resources/sample', part)).map((file) => join(root, 'resources/sample', part, file));

test('import, train, predict, compare and export, all in the window', async () => {
  const hub = await startHub({
    [DEFAULT_MODEL]: filesOf(await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 2 } })),
  });
  const env = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '', no_proxy: '127.0.0.1' };
  const window = await launchWindow(tempFolder(), { env });
  const { page } = window;
  const dialog = page.getByRole('dialog');
  const click = (name, within = page.getByRole('main')) => within.getByRole('button', { name, exact: true }).click();

  for (const [name, files] of Object.entries({
    dev: [...sample('dev'), sample('predictions')[0]],
    train: sample('train'),
  })) {
    await window.answerDialogs(...files);
    await window.menu('import');
    await dialog.getByLabel('Dataset name').fill(name);
    await click('Import', dialog);
    await dialog.waitFor({ state: 'detached' });
    await page
      .getByRole('region', { name, exact: true })
      .getByText('60 questions on 15 passages in 3 domains')
      .waitFor();
  }

  await window.go('Train');
  for (const [label, value] of Object.entries({ Name: 'tuned', Steps: '3' }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await click('Start training');
  await page.getByRole('heading', { name: 'tuned' }).waitFor();
  await click('Predict…');
  await click('Predict', dialog);
  await page.getByRole('row', { name: /tuned-on-dev/ }).waitFor();

  await window.go('Compare');
  const answers = page.getByRole('table', { name: 'Answers' });
  await expect.poll(() => answers.innerText()).toMatch(/base.*tuned-on-dev/s);
  const file = join(tempFolder(), 'comparison.csv');
  await window.answerDialogs(file);
  await click('Export CSV');
  await click('Export', dialog);
  await page.getByText(`Saved ${file}`).waitFor();

  const rows = parse(readFileSync(file), { bom: true, columns: true });
  expect(rows).toHaveLength(60);
  expect(rows[0]).toMatchObject({ id: 'fables-dev-1a', domain: 'fables', gold: 'her apprentice' });
  const fromShell = join(tempFolder(), 'comparison.csv');
  await cli(window.workspace, ['compare', 'base', 'tuned-on-dev', '--csv', fromShell]);
  expect(readFileSync(fromShell, 'utf8')).toBe(readFileSync(file, 'utf8'));

  expect(window.errors).toEqual([]);
});
