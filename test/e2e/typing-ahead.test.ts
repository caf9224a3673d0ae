import { afterEach, beforeEach, expect, test } from 'vitest';
import { annotatedExample, spanOf } from '../support/annotations.ts';
import { compareDriver } from '../support/compare.ts';
import { CAFE, MILL } from '../support/runs.ts';
import { launchWindow } from '../support/window.ts';

let example, window;
const { press, type, opened, stored } = compareDriver(() => ({ window, example }));

beforeEach(async () => {
  example = await annotatedExample();
  await example.on('year', 'note', { text: 'Earlier' });
  window = await launchWindow(example.core.workspace.folder);
  await window.go('Compare');
  await opened('built');
});
afterEach(() => window.close());

test('notes typed ahead of the core go where the keys before them lead', async () => {
  await window.whileCoreStalls(async () => {
    await press('j j k n');
    await type(', later\n');
    await press('j Shift+L Shift+L n');
    await type('Too ');
  });
  await stored('fire').toMatchObject({ notes: [{ runId: example.runIds[0], text: 'Too ' }] });
  await type('short\n');
  await stored('fire').toMatchObject({ notes: [{ runId: example.runIds[0], text: 'Too short' }] });
  await stored('year').toMatchObject({ notes: [{ runId: null, text: 'Earlier, later' }] });
  await stored('built').toMatchObject({ notes: [] });
});

test('a note is added to, not replaced, before it has been read back', async () => {
  await press('j');
  await opened('year');
  await window.whileCoreStalls(async () => {
    for (const text of [', really', ', truly']) {
      await press('n');
      await type(`${text}\n`);
    }
  });
  await stored('year').toMatchObject({ notes: [{ text: 'Earlier, really, truly' }] });
});

test('text is found in the passage that is on its way', async () => {
  await window.whileCoreStalls(async () => {
    await press('End k f');
    await type('nine\n');
    await press('m');
  });
  await stored('opens').toMatchObject({ correction: { spans: [spanOf(CAFE, 'nine')] } });

  await window.whileCoreStalls(async () => {
    await press('Home j f');
    await type('built');
    await press('ArrowDown Enter m');
  });
  await stored('year').toMatchObject({ correction: { spans: [{ start: MILL.lastIndexOf('built') }] } });
});

test('the letters of a new question are never taken for shortcuts', async () => {
  await window.whileCoreStalls(async () => {
    await press('Home f');
    await type('otto\n');
    await press('w');
    await type('Whose mother built it?\n');
  });
  await window.page.getByText('Added to written (1 question)').waitFor();
  const selection = { datasetId: example.core.idOf('dataset', 'written') };
  const { rows } = await example.core.call('questions.list', { selection });
  expect(rows).toMatchObject([{ text: 'Whose mother built it?', gold: ['Otto'] }]);
  await stored('built').toMatchObject({ correction: null, reviewed: false, taggings: [] });
  expect(window.errors).toEqual([]);
});

test('a dialog that has just closed does not take the next one with it', async () => {
  const { page } = window;
  await press('?');
  await page.getByRole('button', { name: 'Close', exact: true }).evaluate(async (close) => {
    const closed = new Promise((done) => close.closest('dialog').addEventListener('close', done));
    close.click();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 't', bubbles: true }));
    await closed;
  });
  await expect.poll(() => page.getByRole('dialog', { name: /^Tag the/ }).count()).toBe(1);
});
