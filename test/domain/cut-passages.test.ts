import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutPassages } from '../../src-main/domain/cut-passages.ts';

const cut = (text, length) => cutPassages(text, length).map(({ start, end }) => text.slice(start, end));

test('paragraphs that fit stay whole and together, and a longer one is cut between sentences', () => {
  const long = 'Mr. Ash keeps the keys of the net loft. He lends them on Mondays. Nobody has lost one yet.';
  expect(cut(`The mill is old.\n\nIt grinds rye.\n\n${long}`, 66)).toEqual([
    'The mill is old.\n\nIt grinds rye.',
    'Mr. Ash keeps the keys of the net loft. He lends them on Mondays.',
    'Nobody has lost one yet.',
  ]);
  expect(cut('灯塔建于海岛的北端。守塔人每天傍晚点灯。', 12)).toEqual(['灯塔建于海岛的北端。', '守塔人每天傍晚点灯。']);
});

test('a heading goes with the text under it', () => {
  const first = 'The mill by the river is old, and grinds rye.';
  const second = 'A sack of its flour costs nine crowns.';
  expect(cut(`${first}\n\nPrices\n\n${second}`, 60)).toEqual([first, `Prices\n\n${second}`]);
});

test('no text is lost, doubled or broken inside a character, and no passage is far too long', () => {
  const parts = ['Word', ' ', '. ', '\n', '\n\n', '。', '😀', 'é'.normalize('NFD'), 'x'.repeat(150), '灯'.repeat(90)];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 200, size: 'max' }), (chosen) => {
      const text = chosen.join('');
      const passages = cut(text, 100);
      expect(passages.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      for (const passage of passages) {
        expect(passage.isWellFormed() && passage === passage.trim() && !/^\p{M}/u.test(passage)).toBe(true);
        expect(passage.replace(/\s/g, '').length).toBeLessThanOrEqual(240);
      }
    }),
    { seed: 14 },
  );
});
