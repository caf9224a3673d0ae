import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src-main/augment/edits.ts';
import { technique } from '../../src-main/contract/recipe.ts';
import { seededRandom, shuffle } from '../../src-main/domain/random.ts';
import { augment } from './support.ts';

const WORDS = [
  'big',
  'house',
  'house',
  'began',
  'quickly',
  'cars',
  'the',
  'The',
  'Paris',
  'not',
  "don't",
  '1874',
  '3.5',
  'a',
  'well-known',
  '(big)',
  '"Yes."',
  'end.',
  'Why?',
  '🙂',
  '👩‍👩‍👧',
  'x🙂y',
  'cafe\u0301',
  '\u0301',
  '𝒳',
  '東京。',
  'שלום',
  'Zarvo',
  '7391',
  '[PAR]',
  '-',
];
const GAPS = [' ', ' ', ' ', ' ', '. ', '. The ', '  ', '\r\n', '\r\n\r\n', '\n', '\t', '\u00a0', ', ', ''];

const awkwardText = fc.oneof(
  {
    weight: 8,
    arbitrary: fc
      .array(fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom(...GAPS)), {
        minLength: 1,
        maxLength: 40,
        size: 'max',
      })
      .map((parts) => parts.flat().join('')),
  },
  { weight: 1, arbitrary: fc.constantFrom('house', '1874', '12 34 56', ' ', ' big house ') },
  { weight: 1, arbitrary: fc.string({ unit: 'grapheme', minLength: 1 }) },
);

/** Answers start and end at any code point, so they lie inside words, at both ends, on white space and across each other. */
const example = fc
  .record({
    text: awkwardText,
    question: awkwardText,
    places: fc.array(fc.tuple(fc.oneof(fc.nat(500), fc.constantFrom(0, -1)), fc.oneof(fc.nat(8), fc.nat(60))), {
      maxLength: 3,
    }),
  })
  .map(({ text, question, places }) => {
    const points = [...text];
    const offset = (point) => points.slice(0, point).join('').length;
    const spans = places.map(([place, length]) => {
      const first = place < 0 ? Math.max(0, points.length - 1 - length) : place % points.length;
      return { start: offset(first), end: offset(first + 1 + length) };
    });
    const answers = spans.map(({ start, end }) => text.slice(start, end));
    const state = spans.length > 0 ? 'answered' : 'unanswerable';
    return { domain: '', title: '', text, questions: [{ key: 'q', text: question, state, answers, spans }] };
  });

const settings = fc.record({
  rate: fc.constantFrom(0.05, 0.3, 1),
  words: fc.constantFrom('whitespace', 'alphanumeric'),
  protect: fc.boolean(),
  seed: fc.nat(),
  repeats: fc.constant(2),
});

/** Reorders, drops, doubles and glues words, and now and then gives up. */
async function wildTranslator(sentences) {
  return sentences.map((sentence) => {
    const random = seededRandom(sentence);
    const words = shuffle(sentence.split(/\s+/), random);
    const fault = random();
    if (fault < 0.05) return null;
    if (fault < 0.15) words.pop();
    else if (fault < 0.25) words.push(words[0]);
    return words.join(fault > 0.9 ? '' : ' ');
  });
}

/** For each unit of the edited text, where in the original it stood; -1 for a new one. */
function origins(text, edits) {
  const range = (from, length) => Array.from({ length }, (_, i) => (from < 0 ? -1 : from + i));
  const places = range(0, text.length);
  for (const { start, end, text, from = -1 } of edits.toReversed())
    places.splice(start, end - start, ...range(from, text.length));
  return places;
}

const replay = (text, edits) =>
  edits.reduceRight((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);

describe.each(technique.options)('%s', (name) => {
  test('keeps every answer at its offsets, as the same occurrence', async () => {
    let answersChecked = 0;
    const property = fc.asyncProperty(example, settings, async (passage, chosen) => {
      const { variants } = await augment(passage, { ...chosen, techniques: [name] }, { roundTrip: wildTranslator });
      const [original] = passage.questions;
      for (const { question, passage: text, edits } of variants) {
        expect(text).toBe(replay(passage.text, edits.passage));
        expect(question.text).toBe(replay(original.text, edits.question));
        expect(text.isWellFormed() && question.text.isWellFormed()).toBe(true);
        expect(question.text.trim() === '').toBe(original.text.trim() === '');
        expect(question).toMatchObject({ state: original.state, answers: original.answers, original: 'q' });
        expect(question.spans.map(({ start, end }) => text.slice(start, end))).toEqual(original.answers);

        const from = origins(passage.text, edits.passage);
        for (const [i, { start, end }] of question.spans.entries()) {
          const before = original.spans[i];
          expect(from.slice(start, end)).toEqual(Array.from({ length: end - start }, (_, unit) => before.start + unit));
          // The words that touch the answer are whole, and no other has grown onto it.
          const rest = (whole, span) => [
            /[\p{L}\p{N}]*$/u.exec(whole.slice(0, span.start))[0],
            /^[\p{L}\p{N}]*/u.exec(whole.slice(span.end))[0],
          ];
          if (/^[\p{L}\p{N}](.*[\p{L}\p{N}])?$/su.test(original.answers[i]))
            expect(rest(text, { start, end })).toEqual(rest(passage.text, before));
          if (edits.passage.length > 0) answersChecked++;
        }
      }
    });
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.SPANWISE_FUZZ_RUNS ?? 400) });
    expect(answersChecked).toBeGreaterThan(20);
  });
});

test('an edit that reaches into an answer is a fault, never a silent change', () => {
  const span = { start: 4, end: 9 };
  expect(() => applyEdits('the house', [{ start: 3, end: 5, text: '' }], [span])).toThrow(/break a gold answer/);
  expect(() => applyEdits('the house', [{ start: 6, end: 6, text: 'x' }], [span])).toThrow(/break a gold answer/);
  expect(applyEdits('the house', [{ start: 4, end: 4, text: 'big ' }], [span])).toEqual({
    text: 'the big house',
    spans: [{ start: 8, end: 13 }],
  });
});
