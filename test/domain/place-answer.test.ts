import { describe, expect, test } from 'vitest';
import { AnswerPlacer } from '../../src-main/domain/place-answer.ts';

const place = (passage, text, start?, more = {}) => new AnswerPlacer(passage).place({ text, start, ...more });

describe('an offset that is off is repaired when one reading fits', () => {
  // The answer occurs twice, so only the right way of recounting finds the second.
  test.each([
    ['UTF-16 units', '🐝🐝 wax, then more wax.', 20, 'UTF-16'],
    ['UTF-8 bytes', 'Crème brûlée wax, then more wax.', 31, 'UTF-8'],
    ['LF for CRLF', 'Add wax.\r\nStir.\r\nAdd wax.', 19, 'LF line ends'],
    ['CRLF for LF', 'Add wax.\nStir.\nAdd wax.', 21, 'CRLF line ends'],
    ['a trimmed passage', '\n   wax, then more wax.', 15, 'trimmed passage'],
    ['a trimmed answer', 'wax, then more   wax.', 14, 'white space'],
    ['counting from 1', 'wax, then more wax.', 16, 'from 1'],
    ['several at once', '      🐝🐝 wax.\r\nAdd wax.', 14, 'UTF-16 units, with LF line ends, on the trimmed'],
  ])('%s', (_, passage, start, reason) => {
    const { span, note } = place(passage, 'wax', start);
    expect(span).toEqual({ start: passage.lastIndexOf('wax'), end: passage.lastIndexOf('wax') + 3 });
    expect(note).toEqual({ outcome: 'repaired', message: expect.stringContaining(reason) });
  });

  test('a single occurrence, counting whole words only', () => {
    expect(place('Often it takes ten days.', 'ten', 0).span).toEqual({ start: 15, end: 18 });
    expect(place('東京は日本の首都です', '日本', 0).span).toEqual({ start: 3, end: 5 });
  });

  test('other letter case, spacing or accents keep the given text for scoring', () => {
    expect(place('They met in New\nYork.', 'new york', 12)).toMatchObject({
      text: 'new york',
      span: { start: 12, end: 20 },
    });
    expect(place('Un cafe\u0301 noir', 'caf\u00e9')).toMatchObject({
      span: { start: 3, end: 8 },
      note: { outcome: 'repaired' },
    });
  });
});

test.each([
  ['two occurrences', 'A tall mast and a tall tale.', 'tall', 0, 'occurs 2 times'],
  ['two occurrences and no offset', 'A tall mast and a tall tale.', 'tall', undefined, 'no offset'],
  ['two readings', '🐝🐝\r\n\r\na b a', 'a', 8, 'occurs 2 times'],
  ['no occurrence', 'A tall mast.', 'the keel', 2, 'is not in the passage'],
  ['a part of a word', 'I know it.', 'no', 0, 'inside a longer word'],
])('%s: flagged, with no span', (_, passage, text, start, why) => {
  expect(place(passage, text, start)).toEqual({
    text,
    note: { outcome: 'flagged', message: expect.stringContaining(why) },
  });
});

test('a right offset counts code points, and gets no note', () => {
  expect(place('🐝🐝 wax wax', 'wax', 7)).toEqual({ text: 'wax', span: { start: 9, end: 12 } });
  expect(place('Bees make wax.', 'wax')).toEqual({ text: 'wax', span: { start: 10, end: 13 } });
});

test('offsets without a text are read by the edges of words', () => {
  const marked = (passage, start, end) => place(passage, undefined, start, { end });
  expect(marked('🐝🐝 make soft wax', 8, 12)).toEqual({ text: 'soft', span: { start: 10, end: 14 } });
  expect(marked('🐝🐝 make soft wax', 10, 14)).toMatchObject({ text: 'soft', note: { outcome: 'repaired' } });
  expect(marked('🐝🐝 a b c', 5, 6)).toMatchObject({ note: { outcome: 'flagged' } });
  expect(marked('wax', 5, 9)).toMatchObject({ note: { outcome: 'flagged' } });
});

test('a loose span stands unless its text is plainly elsewhere', () => {
  const loose = (text, start, end) => place('They sold two half - ripe pears.', text, start, { end, loose: true });
  expect(loose('half-ripe', 14, 25)).toEqual({ text: 'half-ripe', span: { start: 14, end: 25 } });
  expect(loose('2', 10, 13)).toEqual({ text: '2', span: { start: 10, end: 13 } });
  expect(loose('plums', 1, 6)).toMatchObject({ note: { outcome: 'flagged' } });
  expect(loose('pears', 0, 4)).toMatchObject({ span: { start: 26, end: 31 }, note: { outcome: 'repaired' } });
});
