import { expect, test } from 'vitest';
import { isFaithful } from '../../src-main/augment/paraphrase.ts';
import { wordsOf } from '../../src-main/domain/words.ts';
import { CHINESE, HINDI } from '../support/languages.ts';
import { augment, passageOf } from './support.ts';

const passagesOf = (data) => data.map(([, text, [[key, question, gold]]]) => passageOf(text, question, gold, key));
const removed = ({ edits }, text) => edits.passage.map(({ start, end }) => text.slice(start, end));
const marksOf = (text) => text.match(/\p{P}/gu);

test.each(['whitespace', 'alphanumeric'])(
  'delete takes Chinese words, never a clause or a full stop (%s)',
  async (words) => {
    const passages = passagesOf(CHINESE);
    const { byPassage } = await augment(passages, { techniques: ['delete'], rate: 0.1, repeats: 30, words });
    for (const [index, variants] of byPassage.entries()) {
      const { text, questions } = passages[index];
      expect(variants.length).toBeGreaterThan(3);
      for (const variant of variants) {
        const [span] = variant.question.spans;
        expect(variant.passage.slice(span.start, span.end)).toBe(questions[0].answers[0]);
        expect(marksOf(variant.passage)).toEqual(marksOf(text));
        expect(variant.passage).not.toMatch(/(^|\p{P})\p{P}/u);
        expect(removed(variant, text).join('')).not.toMatch(/[不三\d]/);
        expect(variant.question.text).toMatch(/谁|什么|哪里/);
        expect(wordsOf(text).length - wordsOf(variant.passage).length).toBeLessThanOrEqual(4);
      }
    }
  },
);

test('no clause goes whole, however short it is and however high the rate', async () => {
  const passage = passageOf('可是，雨天停航。另外，货船很旧。', '谁？', '货船');
  const { variants } = await augment(passage, { techniques: ['delete'], rate: 0.9, repeats: 10 });
  expect(variants.length).toBeGreaterThan(0);
  for (const variant of variants) expect(variant.passage).toMatch(/^可是，.+。另外，.+。$/);
});

test('a Chinese clause in English text is no word', async () => {
  const text = 'the old sign on the long wall says 雨天停航请勿靠近河边 and so they all stay away from it for now';
  const { variants } = await augment(passageOf(text), { techniques: ['delete'], rate: 0.5, repeats: 20 });
  expect(variants.filter(({ passage }) => passage.includes('雨天停航请勿靠近河边'))).toHaveLength(20);
});

test('a German negation stays, and an English word that is spelt like one need not', async () => {
  const kept = async (text, word) => {
    const { variants } = await augment(passageOf(text), { techniques: ['delete'], rate: 0.6, repeats: 20 });
    return variants.every(({ passage }) => passage.split(' ').includes(word));
  };
  expect(await kept('sie kam heute leider nicht mehr zurück', 'nicht')).toBe(true);
  expect(await kept('that was the sin of the town', 'sin')).toBe(false);
});

test.each([
  ['Hindi', HINDI, '।'],
  ['Chinese', CHINESE, '。'],
])('sentence swap moves whole %s sentences', async (_, data, stop) => {
  const passages = passagesOf(data);
  const { byPassage } = await augment(passages, { techniques: ['sentence-swap'], rate: 1 });
  const sentences = (text) =>
    text
      .split(stop)
      .map((sentence) => sentence.trim())
      .sort();
  expect(byPassage.map((variants) => variants.map(({ passage }) => sentences(passage)))).toEqual(
    passages.map(({ text }) => [sentences(text)]),
  );
  for (const { passage, question } of byPassage.flat()) {
    expect(question.spans.map(({ start, end }) => passage.slice(start, end))).toEqual(question.answers);
  }
});

test.each([
  ['The toll was €2 a cart.', 'The fee was 2 a cart.', false],
  ['It fell by 5% and then 7%.', 'It sank by 5% and then 7.', false],
  ['The lake covers 3 km².', 'The lake spans 3 km.', false],
  ['The toll was €2 a cart.', 'The fee was 2 € a cart.', true],
])('%j may come back as %j: %s', (sentence, paraphrase, isKept) => {
  expect(isFaithful(sentence, paraphrase, { isQuestion: false, protect: false })).toBe(isKept);
});
