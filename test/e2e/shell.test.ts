import { expect, test } from 'vitest';
import { launchWindow } from '../support/window.ts';

test('the window opens', async () => {
  const window = await launchWindow();
  await window.menu('jobs');
  await window.screenshot('shell');
  expect(await window.accessibilityFindings()).toEqual([]);
  expect(window.errors).toEqual([]);
});
