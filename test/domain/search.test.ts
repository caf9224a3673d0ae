/** Each quick search against the plain one that it stands for. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestSpan } from '../../src-main/domain/best-span.ts';
import { nearestSpan } from '../../src-main/domain/locate.ts';
import { scoredText, scoredTokens, wordF1 } from '../../src-main/domain/metrics.ts';
import { Miscounts } from '../../src-main/domain/miscounts.ts';
import { AnswerPlacer } from '../../src-main/domain/place-answer.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { ScoredPassage } from '../../src-main/domain/scored-passage.ts';
import { TextSearch } from '../../src-main/domain/text-search.ts';

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

function tryEverySpan(passage, gold, mostTokens) {
  const tokens = [...passage.matchAll(/[a-zéİ0-9]+|\S/giu)];
  const best = { exact: false, f1: 0 };
  for (const [first, { index: start }] of tokens.entries()) {
    for (const { index, 0: token } of tokens.slice(first, first + mostTokens)) {
      const words = scoredTokens(passage.slice(start, index + token.length), 'squad1');
      best.f1 = Math.max(best.f1, wordF1(words, gold.words, 'squad1'));
      best.exact ||= words.join(' ') === gold.normalized;
    }
  }
  return best;
}

test.each([
  ['repetitive text', ['x ', 'x ', 'y ', 'z, ', 'the ']],
  ['prose', [...'bcdefghijk'].map((letter) => `${letter}o `).concat('The ', 'a ', '. ', '(', 'İ ', 'é\n')],
  ['words that the scorer joins', ['x ', 'y ', 'x-', 'y.', 'a-', 'n ', 'the ', 'the–', '–', "'", ' ', 'xy ']],
  ['text without spaces', ['北', '京', '市', '。', '🙂', 'x,', ' ']],
])('the best span is that of an exhaustive search, in %s', (_, pieces) => {
  const golds = fc.array(fc.oneof(textOf(pieces, 4), textOf(pieces, 40)), { maxLength: 4 });
  const property = fc.property(textOf(pieces, 70), golds, fc.constantFrom(3, 8, 30), (passage, texts, mostTokens) => {
    const scored = new ScoredPassage(passage, mostTokens);
    for (const gold of [...texts, passage.slice(5, 60).toWellFormed()].map((text) => scoredText(text, 'squad1'))) {
      if (gold.words.length === 0) continue;
      const { exact, f1 } = tryEverySpan(passage, gold, mostTokens);
      expect(bestSpan(scored, gold)).toEqual({ exact, f1: expect.closeTo(f1, 12) });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a long text gives the same occurrences before and after it is indexed', () => {
  const random = seededRandom('search');
  const text = Array.from({ length: 60_000 }, () => 'ab c北'[Math.floor(random() * 5)]).join('');
  const search = new TextSearch(text);
  const wanted = Array.from({ length: 150 }, (_, i) => text.substr(Math.floor(random() * text.length), 4 + (i % 9)));
  for (const each of [...wanted, text.slice(0, 9), text.slice(-9), `${text.slice(-9)}a`, 'absent', '北北']) {
    const starts = [...text.matchAll(new RegExp(`(?=${each})`, 'g'))].map(({ index }) => index);
    expect(search.occurrences(each).map(({ start }) => start)).toEqual(starts);
  }
});

test('the nearest span is the first with the least gap', () => {
  const starts = fc.uniqueArray(fc.nat(60), { minLength: 1 }).map((list) => list.sort((a, b) => a - b));
  const targets = fc.array(fc.tuple(fc.nat(60), fc.nat(20)).map(([start, more]) => ({ start, end: start + 1 + more })));
  const property = fc.property(starts, fc.integer({ min: 1, max: 9 }), targets, (starts, length, targets) => {
    const spans = starts.map((start) => ({ start, end: start + length }));
    const gaps = spans.map(({ start, end }) =>
      Math.min(...targets.map((target) => Math.max(start, target.start) - Math.min(end, target.end))),
    );
    expect(nearestSpan(spans, targets)).toBe(spans[gaps.indexOf(Math.min(...gaps))]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('an offset is recounted alike whatever was recounted before', () => {
  const passages = textOf(['word ', 'é', '北', '🙂', '\r\n', '\n', ' '], 200);
  const property = fc.property(passages, fc.array(fc.nat(600)), (passage, offsets) => {
    const shared = new Miscounts(passage);
    for (const offset of offsets) {
      expect([...shared.readings(offset)]).toEqual([...new Miscounts(passage).readings(offset)]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('an answer is placed alike however many were placed before', () => {
  const filler = 'Nothing stands here. '.repeat(120);
  const passage = `${filler}“Mara  Lund” built the Café.${filler}The MILL, the Mill.${filler}Otto (left).`;
  const shared = new AnswerPlacer(passage);
  for (let i = 0; i < 20; i++) shared.place({ text: `absent ${i}` });
  for (const text of ['“mara lund”', 'cafe\u0301', 'cafe', 'mill', 'OTTO (', 'ott', '” BUILT', ' ) ']) {
    expect(shared.place({ text })).toEqual(new AnswerPlacer(passage).place({ text }));
  }
});
