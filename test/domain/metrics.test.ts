import { describe, expect, test } from 'vitest';
import { normalizeAnswer, scoreAnswer } from '../../src-main/domain/metrics.ts';
import { nearMatch } from '../../src-main/domain/near-match.ts';

const answered = (...answers) => ({ state: 'answered' as const, answers });

describe('normalising follows Python', () => {
  test.each([
    ['The  Cat, an ox!', 'cat ox'],
    ['!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~x', 'x'],
    ['añejo', 'añejo'],
    ['the²', 'the²'],
    ['a\u0301 b', '\u0301 b'],
    ['“the” end', '“ ” end'],
    ['a-n t.h.e theatre', 'theatre'],
    ['x\u0085y\u001cz\u001fw\u00a0v', 'x y z w v'],
    ['\ufeffx\ufeffy', '\ufeffx\ufeffy'],
    ['ΟΔΟΣ İ', 'οδος i̇'],
  ])('%j', (text, expected) => expect(normalizeAnswer(text, 'squad1')).toBe(expected));
});

test('F1 counts a repeated word once for each time it is in both', () => {
  expect(scoreAnswer('go go go', answered('go go home now'), 'squad1').f1).toBeCloseTo(4 / 7, 12);
});

test('word order matters to EM but not to F1', () => {
  expect(scoreAnswer('b c', answered('c b'), 'squad1')).toEqual({ em: 0, f1: 1 });
});

test('each score takes its best gold', () => {
  expect(scoreAnswer('red fox', answered('dog', 'The red fox.', 'fox'), 'squad1')).toEqual({ em: 1, f1: 1 });
});

test('texts that normalise to nothing score by the version', () => {
  expect(scoreAnswer('a', answered('The'), 'squad1')).toEqual({ em: 1, f1: 0 });
  expect(scoreAnswer('a', answered('The'), 'squad2')).toEqual({ em: 1, f1: 1 });
  expect(scoreAnswer('', answered('.', 'fox'), 'squad1')).toEqual({ em: 1, f1: 0 });
  expect(scoreAnswer('', answered('.', 'fox'), 'squad2')).toEqual({ em: 0, f1: 0 });
});

test('an unanswerable question is won by no answer, but not by a missing one', () => {
  const question = { state: 'unanswerable' as const, answers: [] };
  expect(scoreAnswer('', question, 'squad1')).toEqual({ em: 1, f1: 1 });
  expect(scoreAnswer('fox', question, 'squad2')).toEqual({ em: 0, f1: 0 });
  expect(scoreAnswer(undefined, question, 'squad2')).toEqual({ em: 0, f1: 0 });
});

test('an unlabelled question is not scored', () => {
  expect(scoreAnswer('fox', { state: 'unlabelled', answers: [] }, 'squad1')).toBeNull();
});

test('near match is the share of code points that need no edit', () => {
  expect(nearMatch('kitten', 'sitting')).toBeCloseTo(4 / 7);
  expect(nearMatch('🙂🙂ab', '🙂🙃ab')).toBe(0.75);
  expect([nearMatch('', ''), nearMatch('', 'x')]).toEqual([1, 0]);
});
