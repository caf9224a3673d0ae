import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignLanes, cutPieces, splitBlocks } from '../../src-renderer/components/passage-layout.ts';
import { showAnswers } from '../../src-renderer/views/compare/answers.ts';
import { findAll, pickByKey, wordAt } from '../../src-renderer/views/compare/picking.ts';

test('pieces spell the passage, each span covers exactly its text, and overlapping spans share no lane', () => {
  const text = 'Some words, and a sentence. '.repeat(1000);
  const span = fc.tuple(fc.nat(20_000), fc.integer({ min: 1, max: 8000 }));
  const property = fc.property(fc.array(span, { maxLength: 20 }), (spans) => {
    const laid = assignLanes(spans.map(([start, length], run) => ({ start, end: start + length, run, label: 'A' })));
    const pieces = splitBlocks(text).flatMap((block) => cutPieces(block, laid));
    const spell = (some) => some.map(({ start, end }) => text.slice(start, end)).join('');
    expect(spell(pieces)).toBe(text);
    for (const each of laid) expect(spell(pieces.filter(({ under }) => under.includes(each)))).toBe(spell([each]));
    for (const { under } of pieces) expect(new Set(under.map(({ lane }) => lane)).size).toBe(under.length);
    expect(pieces.flatMap(({ opens, closes }) => [...opens, ...closes])).toHaveLength(2 * laid.length);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a long text without spaces is cut between characters', () => {
  const text = `x${'🙂'.repeat(20_000)}`;
  const blocks = splitBlocks(text);
  expect(blocks.length).toBeGreaterThan(5);
  expect(blocks.every(({ start, end }) => text.slice(start, end).isWellFormed())).toBe(true);
});

test('keys move a selection by word, sentence and character', () => {
  const text = 'Zoë bakes rye bread. 🙂 Otto sells it.';
  let span = wordAt(text, 0);
  const press = (key, modifiers = {}) => {
    span = pickByKey(text, span, { key, ...modifiers });
    return text.slice(span.start, span.end);
  };
  expect(press('ArrowLeft')).toBe('Zoë');
  expect(press('ArrowRight')).toBe('bakes');
  expect(press('ArrowLeft', { shiftKey: true })).toBe('bakes');
  expect(press('ArrowRight', { shiftKey: true })).toBe('bakes rye');
  expect(press('ArrowRight', { ctrlKey: true })).toBe('rye');
  expect(press('ArrowRight', { ctrlKey: true, shiftKey: true })).toBe('rye b');
  expect(press('ArrowDown')).toBe('Otto');
  expect(press('[')).toBe('🙂 Otto');
  expect(press('ArrowUp')).toBe('Zoë');
});

test('find takes its words as text, and puts whole words first', () => {
  expect(findAll('cost (US$ 5)\nin  all', '(us$ 5) in all')).toEqual([{ start: 5, end: 20 }]);
  expect(findAll('other the', 'the').map(({ start }) => start)).toEqual([6, 1]);
});

test('blind mode gives each run each letter about equally often, and drops what would name it', () => {
  const answers = [1, 2, 3].map((runId) => ({ runId, run: 'name', confidence: 0.5, nbest: [{}], occurrences: [] }));
  const firsts = Array.from({ length: 900 }, (_, id) => showAnswers({ id, answers }, 'secret')[0]);
  for (const runId of [1, 2, 3]) expect(firsts.filter((first) => first.runId === runId).length).toBeGreaterThan(250);
  expect(firsts[0]).toMatchObject({ mark: 0, run: '', confidence: null, nbest: [], occurrences: null });
});
