import { expect, test } from 'vitest';
import { passageMark, questionMark } from '../../../src-main/domain/marks.ts';

test.each([
  ['Mara built the mill.', '  MARA  built\r\nthe mill '],
  ['a well-known "café"', 'A well - known “cafe\u0301”'],
  ['Mara built the mill. CANNOTANSWER', 'Mara built the mill.'],
  ['Straße', 'STRASSE'],
  ['ΟΔΟΣ', 'οδος'],
  ['東京は、首都。', '東京 は 首都'],
  ['１８７４', '1874'],
])('"%s" has the mark of "%s"', (a, b) => {
  expect(passageMark(a)).toBe(passageMark(b));
});

test.each([
  ['C++', 'C#'],
  ['in 1874', 'in 1847'],
  ['दिन', 'दान'],
  ['What is 🍎?', 'What is 🍌?'],
])('"%s" and "%s" differ', (a, b) => {
  expect(passageMark(a)).not.toBe(passageMark(b));
});

test('no two of many similar questions share a mark', () => {
  const passages = Array.from({ length: 1000 }, (_, n) => passageMark(`Field ${n} lies by the river.`));
  const marks = passages.flatMap((passage) =>
    Array.from({ length: 200 }, (_, n) => questionMark(passage, `Who ${n}?`)),
  );
  expect(new Set(marks).size).toBe(200_000);
  expect(marks.every(Number.isSafeInteger)).toBe(true);
});

test('marks stay those that workspaces hold', () => {
  const passage = passageMark('Zoë bakes rye bread.');
  expect([passage, questionMark(passage, 'What does Zoë bake?')]).toEqual([4700234525122627, 6362134913318681]);
});
