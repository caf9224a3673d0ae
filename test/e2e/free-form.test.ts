import { expect, test } from 'vitest';
import { addMills } from '../support/language-model-runs.ts';
import { launchWindow } from '../support/window.ts';
import { openCore } from '../support/workspace.ts';

test("a language model's run is reported by contains, its refusals are counted, and a reader judges the rest", async () => {
  const core = openCore();
  const { add } = await addMills(core);
  await add('llm', ({ span }) => `The answer is ${span}.`, 'Not stated in the passage.');
  const window = await launchWindow(core.workspace.folder);
  const { page } = window;
  const verdict = () => page.getByRole('region', { name: 'Is the gain real?' }).innerText();

  await window.go('Report');
  await expect.poll(verdict).toContain('−16.7 Contains');
  await page.getByRole('button', { name: 'Refusals…' }).click();
  await page.getByText('8 refusals among 48 answers').waitFor();
  await page.getByRole('button', { name: 'Count as no answer' }).click();
  await expect.poll(verdict).toContain('0.0 Contains, could be noise');

  await window.go('Compare');
  await page.getByRole('button', { name: 'To judge' }).click();
  await page.getByText('Question 1 of 16').waitFor();
  await expect.poll(() => page.locator('[data-passage] .open[data-label=B] + span').innerText()).toBe('Otto');
  await page.getByRole('button', { name: 'Accept the answer of B' }).click();
  await page.getByText('0 of 15 reviewed').waitFor();
  expect(window.errors).toEqual([]);
});
