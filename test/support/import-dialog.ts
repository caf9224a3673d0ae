import { expect } from 'vitest';

/** Presses Import in the open dialog, and waits for the summary. */
export async function submitImport(window, summary) {
  const dialog = window.page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await dialog.waitFor({ state: 'detached' });
  await window.page.getByText(summary).waitFor();
  expect(window.errors).toEqual([]);
}
