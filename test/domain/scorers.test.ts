import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestSpanByScoring, piecesOf } from '../../src-main/domain/best-span-by-scoring.ts';
import { PassageText } from '../../src-main/domain/locate.ts';
import { scoreAnswer, scoredText } from '../../src-main/domain/metrics.ts';
import { goldReach } from '../../src-main/domain/reach.ts';
import { SCORING_NAMES, scoringOfText } from '../../src-main/domain/scoring.ts';
import { goldIn } from '../support/runs.ts';

const score = (answer, gold, scoring) => scoreAnswer(answer, { state: 'answered', answers: [gold] }, scoring);

// Each figure is what the official scorer gives for the pair.
test.each([
  ['mlqa-en', '“The Old Bridge”', 'old bridge', 1, 1.0],
  ['mlqa-en', 'a bridge — of stone', 'stone bridge', 0, 0.8],
  ['mlqa-de', '„die alte Brücke“', 'einer alten Brücke', 0, 0.5],
  ['mlqa-de', 'dieser Steg', 'der Steg', 0, 0.66667],
  ['mlqa-es', '¡los puentes!', 'unos puentes', 1, 1.0],
  ['mlqa-vi', 'chiếc cầu của làng', 'cầu làng', 1, 1.0],
  ['mlqa-hi', 'पत्थर का पुल।', 'पुल', 0, 0.5],
  ['mlqa-ar', 'الجسر القديم،', 'جسر قديم', 1, 1.0],
  ['mlqa-ar', 'جبال', 'جب', 1, 1.0],
  ['mlqa-zh', '约 308 米长的桥。', '308米', 0, 0.5],
  ['mlqa-zh', '桥石', '石桥', 0, 1.0],
  ['cmrc', '桥石', '石桥', 0, 0.5],
  ['cmrc', '《石桥》。', '石桥', 1, 1.0],
  ['cmrc', '308 米', '308米', 0, 1.0],
  ['cmrc', '石桥(Old Bridge, 1,902)', 'old bridge', 0, 0.4],
  ['cmrc', '"Otto\'s" 桥 3.5%', 'otto 桥 3.5', 0, 0.4],
  ['cmrc', 'Inc. of stone. New', 'stone', 0, 0.33333],
  ['korquad', '《돌다리》는', '돌다리', 0, 0.85714],
  ['korquad', '돌 다리', '돌다리', 0, 1.0],
  ['korquad', '‘돌다리’.', '돌다리', 1, 1.0],
  ['jsquad', '古い橋。', '古い橋', 1, 1.0],
  ['jsquad', '「古い橋」', '古い橋', 0, 0.75],
  ['jsquad', 'The Old  Bridge', 'old bridge', 0, 0.83333],
])('%s: %j against %j', (scoring, answer, gold, em, f1) => {
  expect(score(answer, gold, scoring)).toEqual({ em, f1: expect.closeTo(f1, 4) });
});

test.each(SCORING_NAMES)('%s scores an unanswerable question as SQuAD 2.0 does', (scoring) => {
  const question = { state: 'unanswerable', answers: [] };
  expect(scoreAnswer('', question, scoring)).toEqual({ em: 1, f1: 1 });
  expect(scoreAnswer('石桥', question, scoring)).toEqual({ em: 0, f1: 0 });
  expect(score('', '石桥', scoring)).toEqual({ em: 0, f1: 0 });
});

test.each([
  ['这支 NFL 球队 Denver Broncos 在去年赢了比赛。', 'mlqa-zh'],
  ['東京都の古い橋は明治時代に建設された。', 'jsquad'],
  ['돌다리(石橋)는 1902년에 놓였다.', 'korquad'],
  ['पुल पत्थर से बना है।', 'mlqa-hi'],
  ['بُني الجسر من الحجر في عام 1902.', 'mlqa-ar'],
  ['این پل سنگی یکی از پل‌های بزرگ شهر است.', undefined],
  ['The bridge (石桥) was built of stone in 1902.', undefined],
  ['Die Brücke ist aus Stein.', undefined],
  ['', undefined],
])('the script of %j calls for %s', (text, scoring) => expect(scoringOfText(text)).toBe(scoring));

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

test.each([
  ['mlqa-zh', ['石', '桥', '河', '北京', '。', 'ab ', '7']],
  ['cmrc', ['石', '桥', '河', '北京', '。', 'ab ', '(']],
  ['korquad', ['돌', '다리', '는 ', '강', ', ', '19']],
  ['jsquad', ['橋', 'の', '川', '。', '、', 'ab']],
  ['mlqa-de', ['der ', 'Bach ', 'Steg', '-', 'alt ', ', ', '„']],
])('under %s the best span is that of an exhaustive search', async (scoring, parts) => {
  const property = fc.property(textOf(parts, 20), textOf(parts, 8), fc.constantFrom(3, 8), (text, wanted, most) => {
    const gold = scoredText(wanted, scoring);
    fc.pre(gold.words.length > 0);
    const pieces = piecesOf(text);
    const scores = pieces.flatMap((first, index) =>
      pieces
        .slice(index)
        .filter(({ token }) => token < first.token + most)
        .map(({ end }) => score(text.slice(first.start, end), wanted, scoring)),
    );
    expect(bestSpanByScoring(text, gold, scoring, most)).toEqual({
      exact: scores.some(({ em }) => em === 1),
      f1: expect.closeTo(Math.max(0, ...scores.map(({ f1 }) => f1)), 12),
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a gold is as long as its words, and may end before a Korean particle', () => {
  const reach = (text, gold, scoring) => goldReach(new PassageText(text), goldIn(text, gold), scoring);
  const reachable = { unreachable: null, ceiling: 1 };
  for (const scoring of ['squad1', 'korquad'])
    expect(reach('다리는 1902년에 놓였다.', '1902', scoring)).toEqual(reachable);
  expect(reach('学生'.repeat(40), '学生'.repeat(30), 'mlqa-zh')).toEqual(reachable);
  const tooLong = { unreachable: 'too-long', ceiling: expect.closeTo(2 / 3) };
  expect(reach('学生'.repeat(70), '学生'.repeat(60), 'mlqa-zh')).toEqual(tooLong);
  expect(reach(`${'河水。'.repeat(2000)}${'学生'.repeat(70)}`, '学生'.repeat(60), 'cmrc')).toEqual(tooLong);
  const elsewhere = { unreachable: 'not-in-passage', ceiling: expect.closeTo(0.8) };
  expect(reach(`${'河水。'.repeat(2000)}学生来了。`, '学生们', 'mlqa-zh')).toEqual(elsewhere);
});
