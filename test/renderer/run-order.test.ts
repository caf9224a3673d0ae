import { expect, test } from 'vitest';
import { startingModelsFirst } from '../../src-renderer/state/run-order.ts';

const predicted = (name, model) => ({ name, origin: { kind: 'predicted', models: [model] } });

test('a starting model comes first whenever it was predicted with, and imported runs keep their places', () => {
  const runs = [
    predicted('further', { kind: 'workspace', id: 2 }),
    { name: 'imported', origin: { kind: 'import' } },
    predicted('tuned', { kind: 'workspace', id: 1 }),
    predicted('start', { kind: 'hub' }),
  ];
  expect(startingModelsFirst(runs).map(({ name }) => name)).toEqual(['start', 'imported', 'tuned', 'further']);
});
