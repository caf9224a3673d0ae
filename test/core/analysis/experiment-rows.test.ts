import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openRows } from '../../../src-main/core/analysis/experiment-rows.ts';
import { addDataset, digitPassages } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

const core = openCore();
const runs = {};

// The first seed of "tuned" wins on 8 of 30 passages and loses on none: by itself, a real gain.
beforeAll(async () => {
  const passages = digitPassages('the', 30);
  const datasetId = await addDataset(core, 'dev', passages);
  for (const [name, right] of Object.entries({ base: 10, tuned: 18, unlucky: 11 })) {
    const answers = passages.map(({ questions: [{ key, answers }] }, n) => [key, n < right ? answers[0] : 'wrong']);
    const file = join(tempFolder(), 'answers.json');
    writeFileSync(file, JSON.stringify(Object.fromEntries(answers)));
    runs[name] = (await core.run('predictions.import', { name, datasetId, file })).id;
  }
});

function tableWith(verdict, otherRows) {
  const other = (_, n) => ({ name: `row ${n}`, runIds: [runs.unlucky], gain: { verdict: 'noise', correctedP: 1 } });
  const rows = [
    { name: 'base', runIds: [runs.base], gain: null },
    { name: 'tuned', runIds: [runs.tuned, runs.unlucky], gain: { verdict, correctedP: 0.5 } },
    ...Array.from({ length: otherRows }, other),
  ];
  return { baseline: 'base', rows };
}

test.each([
  ['noise', 0],
  ['noise', 2],
  ['gain', 0],
  ['gain', 20],
])('a row whose verdict is %s, beside %i others, keeps it when it is opened', async (verdict, otherRows) => {
  const selection = openRows(core.workspace, tableWith(verdict, otherRows), ['base', 'tuned']);
  expect(selection.runIds).toEqual([runs.base, runs.tuned]);
  expect((await core.call('report.comparison', { selection })).pairs[0].f1.verdict).toBe(verdict);
});

test("one row opens all its seeds, and rows without the baseline take the table's size along", () => {
  const open = (...names) => openRows(core.workspace, tableWith('gain', 4), names);
  expect(open('tuned')).toEqual({ runIds: [runs.tuned, runs.unlucky], query: '' });
  expect(open('tuned', 'row 0').query).toBe('among:5');
});
