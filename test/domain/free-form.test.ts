import { describe, expect, test } from 'vitest';
import { explainAnswer } from '../../src-main/domain/explain.ts';
import { PassageText } from '../../src-main/domain/locate.ts';
import { Quotes } from '../../src-main/domain/quotes.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { RefusalFinder } from '../../src-main/domain/refusals.ts';
import { goldIn, MILL } from '../support/runs.ts';

test.each([
  ['The answer is **Mara Lund**.', 'Mara Lund', 1, 1],
  ['Lund, Mara', 'Mara Lund', 0, 1],
  ['It was Mara.', 'Mara Lund', 0, 0.5],
  ['In 18745', '1874', 0, 0],
  ['Lightning struck a roof, I think', 'lightning struck the roof', 1, 1],
  ['very good', 'very very good', 0, 2 / 3],
  ['It was Otto', ['Mara Lund', 'Otto'], 1, 1],
  ['', 'Otto', 0, 0],
  ['', 'unanswerable', 1, 1],
  ['Otto', 'unanswerable', 0, 0],
  ['Otto', 'the', 0, 0],
  [undefined, 'unanswerable', 0, 0],
  ['Otto', 'unlabelled', null, null],
])('"%s" against %j has contains %s and recall %s', (text, gold, contains, recall) => {
  const prediction = text === undefined ? undefined : { text, span: null };
  expect(explainAnswer(new PassageText(MILL), goldIn(MILL, gold), 'squad1', prediction)).toMatchObject({
    contains,
    recall,
  });
});

test('Chinese is counted by the characters of its own scorer', () => {
  const passage = '磨坊建于北京。';
  const explain = (text) =>
    explainAnswer(new PassageText(passage), goldIn(passage, '北京'), 'mlqa-zh', { text, span: null });
  expect([explain('答案是北京。'), explain('答案是南京。')]).toMatchObject([
    { contains: 1 },
    { contains: 0, recall: 0.5 },
  ]);
});

describe('the longest quoted part', () => {
  function quoted(passage, answer, targets = []) {
    const span = new Quotes(passage).longest(answer, targets);
    return span && passage.slice(span.start, span.end);
  }

  test.each([
    ['I believe LIGHTNING struck, the roof says.', 'lightning struck the roof'],
    ['Of the two, it is in the end Otto.', 'Otto'],
    ['It is in the text.', null],
    ['Marathon', null],
  ])('of "%s" is %j', (answer, part) => expect(quoted(MILL, answer)).toBe(part));

  test('is found without spaces, and nearest the gold', () => {
    expect(quoted('磨坊建于1874年，后来被烧毁。', '答案是1874年。')).toBe('1874年');
    const passage = 'Otto came. Ann left. Otto stayed.';
    expect(new Quotes(passage).longest('Surely Otto', [{ start: 21, end: 25 }])).toEqual({ start: 21, end: 25 });
  });

  test('is as long as trying every part finds', () => {
    const random = seededRandom('quotes');
    const text = (words) => Array.from({ length: words }, () => 'xyz'[Math.floor(random() * 3)]);
    for (let trial = 0; trial < 300; trial++) {
      const passage = text(30).join(' ');
      const words = text(15);
      const parts = words.flatMap((_, from) => words.map((_, to) => words.slice(from, to + 1).join(' ')));
      const found = quoted(passage, words.join(' '));
      expect(parts).toContain(found);
      expect(found.length).toBe(
        Math.max(...parts.filter((part) => passage.includes(part)).map(({ length }) => length)),
      );
    }
  });

  test('is found where a passage of 200,000 characters and its answer repeat one word', () => {
    const passage = 'ho '.repeat(66_666);
    expect(quoted(passage, `I say ${'ho '.repeat(50_000)}`)).toHaveLength(149_999);
  });
});

describe('a refusal', () => {
  const usual = new RefusalFinder({ usual: true, phrases: [] });

  test.each([
    'Not stated in the passage.',
    'N/A',
    'Answer: unanswerable',
    'I don’t know.',
    'The passage doesn’t explicitly say how much it cost.',
    "I'm sorry, but the provided context does not contain that information.",
    'The cost of the mill is not mentioned.',
    'This cannot be determined from the text. It only tells who built it.',
    "Sorry, but I couldn't find any mention of its cost.",
    'There is no information about its cost.',
  ])('is "%s"', (answer) => expect(usual.isRefusal(answer, MILL, ['1874'])).toBe(true));

  test.each([
    'The passage does not say, but it was probably Otto.',
    'It was Otto. His surname is not given in the passage.',
    'The day is not stated in the passage, only 1874.',
    'None of her sons',
    'He could not answer the teacher.',
    'An unknown builder',
    'The money was not given to him.',
  ])('is not "%s"', (answer) => expect(usual.isRefusal(answer, MILL, ['1874'])).toBe(false));

  test('is never what the passage or a gold says', () => {
    expect(usual.isRefusal('Unknown.', MILL, [])).toBe(true);
    expect(usual.isRefusal('Unknown.', 'Its builder is unknown to this day.', [])).toBe(false);
    expect(usual.isRefusal('The answer is unknown', MILL, ['unknown'])).toBe(false);
    expect(usual.isRefusal('None', 'It stands nonetheless.', [])).toBe(true);
  });

  test("can be the user's own phrase, in any script, as whole words", () => {
    const own = new RefusalFinder({ usual: false, phrases: ['keine Angabe', '无法回答', '-', 'pas (.*)'] });
    const answers = ['Dazu: KEINE Angabe!', 'keine Angaben', '根据文章无法回答。', ' - ', 'well-known', 'pass', 'N/A'];
    expect(answers.filter((answer) => own.isRefusal(answer, MILL, []))).toEqual([answers[0], answers[2], answers[3]]);
  });
});
