/** Words and sentences in any script. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRightToLeft } from '../../src-main/domain/language.ts';
import { questionWordsIn } from '../../src-main/domain/properties.ts';
import { sentenceStarts } from '../../src-main/domain/sentences.ts';
import { holdsWords, segmentsOf, wordsOf } from '../../src-main/domain/words.ts';
import { diffWords } from '../../src-renderer/components/word-diff.ts';
import { pickByKey } from '../../src-renderer/views/compare/picking.ts';

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));
const segmented = (text, granularity) => [...new Intl.Segmenter('en', { granularity }).segment(text)];
const WORDS = ['mill', "don't", '3.5', 'é', 'नदी', 'جسر', '学生', '桥', 'タワー', 'น้ำ', '다리', '🙂'];

test('a text that is segmented in stretches gives the segments of the whole', async () => {
  const property = fc.property(textOf([...WORDS, ' ', ' ', ' ', ', ', '。', '\r\n'], 600), (text) => {
    expect(segmentsOf(text)).toEqual(segmented(text, 'word').map(({ segment }) => segment));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  const endless = `${'न'.repeat(399)}दी${'𠀀'.repeat(500)}${'\u0301'.repeat(500)}`;
  expect(segmentsOf(endless).join('')).toBe(endless);
  expect(segmentsOf(endless).every((segment) => segment.isWellFormed())).toBe(true);
});

test("words are the segmenter's, whether or not a text needs it", async () => {
  const words = fc.array(fc.constantFrom('Mill', 'b52', 'é', 'नदी', 'جِسر', 'γέφυρα', '学生来了', 'NFL球队', 'น้ำตก'));
  const property = fc.property(words, fc.constantFrom(' ', ', ', '-', '。'), (list, gap) => {
    const text = list.join(gap);
    const expected = segmented(text, 'word').filter(({ isWordLike }) => isWordLike);
    expect(wordsOf(text)).toEqual(expected.map(({ segment }) => segment.toLowerCase()));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("sentences are the segmenter's where no exception applies", async () => {
  const body = fc.constantFrom('学生来了', 'पुल नया है', 'الجسر قديم', '다리가 있다', 'It fell', 'ድልድይ ነው', '３．５米');
  const stop = fc.constantFrom('。', '！', '？」', '。”', '। ', '।', '॥ ', '؟ ', '۔ ', '። ', '! ', '? ', '。 ');
  const property = fc.property(fc.array(fc.tuple(body, stop), { minLength: 1 }), (sentences) => {
    const text = sentences.flat().join('');
    expect(sentenceStarts(text)).toEqual(segmented(text, 'sentence').map(({ index }) => index));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  [
    'Im 19. Jahrhundert brannte sie. Am 3. April bzw. Mai stand sie. Sie kostete 3 Mio. Mark. Es war 1902. Dann nicht.',
    5,
  ],
  ['I am 19. Then it fell on May 3. April came.', 3],
  ['他问：“谁？”她答。“我！”，他说!好', 4],
  ['यह तीन दिन. फिर मेला.', 2],
])('%j has %i sentences', (text, sentences) => expect(sentenceStarts(text)).toHaveLength(sentences));

test("the question's words are found among unspaced ones", () => {
  const text = '这支NFL球队的学生来了。';
  expect(questionWordsIn(text, 'NFL有学生吗').map(({ start, end }) => text.slice(start, end))).toEqual(['NFL', '学生']);
  expect([holdsWords('答案是学生', '学生'), holdsWords('答案是学生', '学'), holdsWords('windmill', 'mill')]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  ['तीन दिन', 'तीन दान', 'दिन', 'दान'],
  ['في الجسر', 'في جسر', 'الجسر', 'جسر'],
  ['学生来了', '学校来了', '学生', '学校'],
  ['the old stone mill', 'the new wooden mill', 'old stone', 'new wooden'],
])('a diff of %j and %j is by whole words', (before, after, removed, added) => {
  const changed = diffWords(before, after).filter((part) => part.added || part.removed);
  expect(changed.map(({ value }) => value)).toEqual([removed, added]);
});

test('a diff holds both texts whole', async () => {
  const text = textOf([...WORDS.slice(0, 6), ' ', ' ', '\n', ','], 12);
  const property = fc.property(text, text, (before, after) => {
    const without = (change) => diffWords(before, after).flatMap((part) => (part[change] ? [] : part.value));
    expect([without('added').join(''), without('removed').join('')]).toEqual([before, after]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('the arrow keys go the way that the text runs, and past an abbreviation', () => {
  const press = (text, span, key) => pickByKey(text, span, { key }) as { start: number; end: number };
  const arabic = 'NFL فاز الفريق بالمباراة';
  expect([arabic, 'The word جسر means bridge', '1902'].map(isRightToLeft)).toEqual([true, false, false]);
  expect(press(arabic, { start: 0, end: 3 }, 'ArrowLeft')).toEqual({ start: 4, end: 7 });
  expect(press('学生来了', { start: 0, end: 2 }, 'ArrowRight').start).toBe(2);
  expect(press('Ask Mr. Lund. He knows.', { start: 0, end: 3 }, 'ArrowDown')).toEqual({ start: 14, end: 16 });
});
