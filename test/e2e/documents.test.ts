import { expect, test } from 'vitest';
import { docx, folderOf, pdf } from '../support/documents.ts';
import { launchWindow } from '../support/window.ts';
import { tempFolder } from '../support/workspace.ts';

test('a dropped folder becomes passages, on which questions are written by keyboard, with no model', async () => {
  const window = await launchWindow(tempFolder(), { env: { HF_HUB_CACHE: tempFolder(), HF_HUB_OFFLINE: '1' } });
  const { page } = window;
  const folder = folderOf({
    'lease.docx': await docx('# Lease', 'Orla Venn rents the net loft. Orla pays 410 crowns a month.'),
    'light.pdf': pdf([[100, 'The lighthouse was lit in 1874.']]),
    'scan.pdf': pdf([]),
  });
  const input = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await input.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  await page.getByRole('dialog').getByText('light.pdf, page 1').waitFor();
  await page.getByRole('dialog').getByText('scan.pdf is a scanned PDF').waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('heading', { name: 'lease.docx › Lease' }).waitFor();

  const press = async (...keys) => {
    for (const key of keys) await (/^[A-Z][\w+]+$/.test(key) ? page.keyboard.press(key) : page.keyboard.type(key));
  };
  const rows = page.getByRole('list', { name: 'Written on this passage' }).getByRole('listitem');
  const expectRows = (...expected) =>
    expect
      .poll(async () => (await rows.allInnerTexts()).map((row) => row.trim().replace(/\s*\n\s*/g, ' → ')))
      .toEqual(expected);

  await press('Who rents it?', 'Enter', 'orla', 'Shift+ArrowRight', 'Enter', 'Who owns it?', 'Control+Enter');
  await expectRows('Who rents it? → Orla Venn', 'Who owns it? → unanswerable');
  await press('ArrowUp', 'Control+a', 'What is the rent?', 'Enter', '410 crowns', 'Enter');
  await expectRows('Who rents it? → Orla Venn', 'What is the rent? → 410 crowns');
  await press('ArrowUp', 'ArrowUp', 'Control+a', 'Backspace', 'Enter');
  await expectRows('What is the rent? → 410 crowns');
  await press('Control+z');
  await expectRows('What is the rent? → 410 crowns', 'Who rents it? → Orla Venn');
  await press('Enter', 'When was it lit?', 'Enter', '1874', 'Enter');
  await expectRows('When was it lit? → 1874');
  await window.screenshot('writing');
  expect(await window.accessibilityFindings()).toEqual([]);

  await page.getByRole('button', { name: 'Ask every passage…' }).click();
  await page.getByLabel('Questions, one on each line').fill('Who?\nWhen?');
  await page.getByRole('button', { name: 'Make dataset' }).click();
  await page.getByText('4 questions on 2 passages').waitFor();
  expect(window.errors).toEqual([]);
});
