import { expect, test } from 'vitest';
import { experimentSpec } from '../../../src-main/contract/experiment-file.ts';
import { alwaysHoldOut } from '../../../src-main/core/experiments/holdout.ts';
import { expandRows } from '../../../src-main/core/experiments/rows.ts';

const namesOf = (settings, stage = {}) =>
  expandRows(experimentSpec.parse({ name: 'e', stages: [stage], sweep: { settings } }), alwaysHoldOut).map(
    ({ name }) => name,
  );

test("a sweep's rows are named without paths, and namesakes are told apart", () => {
  const folders = ['/home/ann/Acme, Inc/last/', 'C:\\Users\\ann\\last', '~/best', 'clients/acme/new'];
  expect(namesOf({ from: [...folders, 'deepset/tinyroberta-squad2', 'e / plain / seed 1'] })).toEqual(
    ['last 1', 'last 2', 'best', 'new', 'deepset/tinyroberta-squad2', 'e / plain / seed 1'].map(
      (name) => `from ${name}`,
    ),
  );
  expect(namesOf({ vectors: ['/home/ann/a.txt', '/home/ann/b.txt'] }, { augment: { techniques: 'glove' } })).toEqual([
    'vectors a.txt',
    'vectors b.txt',
  ]);
});
