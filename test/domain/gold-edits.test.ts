import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as edits from '../../src-main/domain/gold-edits.ts';
import { trimSpan } from '../../src-main/domain/spans.ts';
import { goldIn, MILL } from '../support/runs.ts';

const editGold = (passage, gold, edit) => edits.editGold(passage, gold, edit, 'squad1');
const goldEntries = (passage, gold) => edits.goldEntries(passage, gold, 'squad1');
const at = (text) => goldIn(MILL, text).spans[0];

test('moving the first gold keeps it first, since training reads the first span', () => {
  const moved = editGold(MILL, goldIn(MILL, ['Mara Lund', 'Otto']), { action: 'move', entry: 0, span: at('1874') });
  expect(moved).toEqual(goldIn(MILL, ['1874', 'Otto']));
});

test('an accepted text without a span survives edits of the others, and can be given one', () => {
  const gold = goldIn(MILL, ['Mara Lund', 'M. Lund']);
  expect(goldEntries(MILL, gold).map(({ span }) => span)).toEqual([at('Mara Lund'), null]);
  expect(editGold(MILL, gold, { action: 'add', span: at('Otto') }).answers).toEqual(['Mara Lund', 'M. Lund', 'Otto']);
  expect(editGold(MILL, gold, { action: 'move', entry: 1, span: at('Lund') })).toEqual(
    goldIn(MILL, ['Mara Lund', 'Lund']),
  );
});

test('removing a span removes the spellings that score as it does', () => {
  const gold = { ...goldIn(MILL, ['the mill', 'Otto']), answers: ['the mill', 'Mill', 'Otto'] };
  expect(editGold(MILL, gold, { action: 'remove', entry: 0 })).toEqual(goldIn(MILL, 'Otto'));
});

test('removing the last answer does not claim that the question is unanswerable', () => {
  expect(editGold(MILL, goldIn(MILL, 'Otto'), { action: 'remove', entry: 0 }).state).toBe('unlabelled');
});

test('after any edits, the accepted texts are those of the spans', () => {
  const span = fc.constantFrom(...['Mara Lund', 'Lund', '1874', 'the roof', 'Otto'].map(at));
  const action = fc.constantFrom('add', 'replace', 'move', 'remove', 'unanswerable');
  const property = fc.property(fc.array(fc.tuple(action, span, fc.nat())), (edits) => {
    let gold = goldIn(MILL, 'Otto');
    for (const [action, span, choice] of edits) {
      const entry = choice % gold.spans.length;
      if (Number.isNaN(entry) && (action === 'move' || action === 'remove')) continue;
      const parts = { add: { span }, replace: { span }, move: { entry, span }, remove: { entry } };
      gold = editGold(MILL, gold, { action, ...parts[action] });
      const texts = gold.spans.map(({ start, end }) => MILL.slice(start, end));
      expect(gold.answers).toEqual(texts);
      expect(gold.state === 'answered').toBe(texts.length > 0);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a selection loses the white space at its ends', () => {
  expect(trimSpan('a  b c \n', { start: 1, end: 8 })).toEqual({ start: 3, end: 6 });
  expect(trimSpan('a  b', { start: 1, end: 3 })).toBeNull();
});
