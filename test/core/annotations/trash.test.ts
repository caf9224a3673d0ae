import { expect, test } from 'vitest';
import { annotatedExample } from '../../support/annotations.ts';
import { addDataset, MILL } from '../../support/runs.ts';

async function setUp() {
  const example = await annotatedExample();
  const { core } = example;
  const other = await addDataset(core, 'other', [['x', MILL, [['built', 'Who?', 'Otto']]]]);
  const questionId = await core.call('annotations.find', { datasetId: other.id, key: 'built' });
  const tags = () => core.call('annotations.tags', {});
  return {
    ...example,
    other: { kind: 'dataset', id: other.id },
    onOther: (name, input) => core.call(`annotations.${name}`, { questionId, ...input }),
    travel: (direction) => core.call(`annotations.${direction}`, {}),
    tagId: async (name) => (await tags()).find((tag) => tag.name === name)?.id,
  };
}

test('undo passes over a dataset in the trash, and reaches it again once it is restored', async () => {
  const { core, on, other, onOther, travel, tagId } = await setUp();
  await on('fire', 'review');
  await onOther('note', { text: 'Keep' });
  await onOther('tag', { tag: 'fresh' });
  await onOther('accept', { text: 'Mara' });
  await onOther('correct', { edit: { action: 'unanswerable' } });
  const before = await onOther('get');
  await core.call('items.delete', other);
  expect((await travel('undo')).label).toBe('Mark as reviewed');
  await expect(travel('undo')).rejects.toThrow('nothing to undo');
  expect(await tagId('fresh')).toBeDefined();
  await core.call('items.restore', other);
  expect(await onOther('get')).toEqual(before);
  expect((await travel('undo')).label).toBe('Mark as unanswerable');
});

test('redo passes over the trash too', async () => {
  const { core, other, onOther, travel } = await setUp();
  await onOther('note', { text: 'Undone' });
  await travel('undo');
  await core.call('items.delete', other);
  await expect(travel('redo')).rejects.toThrow('nothing to redo');
  await core.call('items.restore', other);
  expect((await onOther('get')).notes).toEqual([]);
  await travel('redo');
  expect((await onOther('get')).notes).toHaveLength(1);
});

test('of a step on two runs, undo leaves the part on the one in the trash, with the tag that the step made', async () => {
  const { core, runIds, on, travel, tagId } = await setUp();
  const run = { kind: 'run', id: runIds[0] };
  await on('fire', 'tag', { tag: 'fresh', runId: run.id, alsoRunIds: [runIds[1]] });
  await core.call('items.delete', run);
  await travel('undo');
  expect(await tagId('fresh')).toBeUndefined();
  await core.call('items.restore', run);
  expect((await on('fire', 'get')).taggings).toEqual([{ runId: run.id, tagId: await tagId('fresh') }]);
  await travel('undo');
  expect((await on('fire', 'get')).taggings).toEqual([]);
});

test('a deleted tag comes back with what carried it into the trash', async () => {
  const { core, on, other, onOther, tagId } = await setUp();
  const id = await tagId('article');
  await on('fire', 'tag', { tag: 'article' });
  await onOther('tag', { tag: 'article' });
  await core.call('items.delete', other);
  await core.call('annotations.removeTag', { id });
  expect(await tagId('article')).toBeUndefined();
  await core.call('items.restore', other);
  expect(await tagId('article')).toBe(id);
  expect((await onOther('get')).taggings).toEqual([{ runId: null, tagId: id }]);
  expect((await on('fire', 'get')).taggings).toEqual([]);
});

test('it comes back with a number when another tag has taken its name', async () => {
  const { core, other, onOther, tagId } = await setUp();
  const id = await tagId('article');
  await onOther('tag', { tag: 'article' });
  await core.call('items.delete', other);
  await core.call('annotations.removeTag', { id });
  await core.call('annotations.saveTag', { id: 1, name: 'article' });
  await core.call('items.restore', other);
  expect([await tagId('article'), await tagId('article-2')]).toEqual([1, id]);
});
