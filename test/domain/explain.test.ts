import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainAnswer } from '../../src-main/domain/explain.ts';
import { PassageText } from '../../src-main/domain/locate.ts';
import { scoreAnswer } from '../../src-main/domain/metrics.ts';
import { goldProperties, questionType } from '../../src-main/domain/properties.ts';
import { goldReach } from '../../src-main/domain/reach.ts';
import { sentenceStarts } from '../../src-main/domain/sentences.ts';
import { goldIn, MILL } from '../support/runs.ts';

const explain = (passage, gold, text, span = null) =>
  explainAnswer(new PassageText(passage), goldIn(passage, gold), 'squad1', { text, span });

describe('kinds', () => {
  test.each([
    ['struck the roof', 'struck the roof', 'exact'],
    ['the roof', 'Roof.', 'surface'],
    ['lightning', 'because lightning struck', 'long'],
    ['light', 'lightning', 'long'],
    ['lightning struck the roof', 'the roof', 'short'],
    ['lightning struck', 'struck the roof', 'overlap'],
    ['lightning', 'burned down', 'same-sentence'],
    ['lightning', 'Otto', 'other-sentence'],
    ['lightning', 'a storm', 'not-in-passage'],
    ['lightning', 'summer lightning', 'long'],
    ['lightning', '', 'missed'],
    ['unanswerable', 'Otto', 'spurious'],
    ['unanswerable', '', 'exact'],
    ['unlabelled', 'Otto', null],
    [['Otto', 'Mara Lund built'], 'Mara Lund', 'short'],
    [['Otto', '1874'], 'mill', 'same-sentence'],
    ['Otto Lund', 'son Otto', 'overlap'],
  ])('gold %j, answer %j: %s', (gold, text, kind) => expect(explain(MILL, gold, text).kind).toBe(kind));

  test('scores are those of the scorer, whatever the texts', () => {
    const text = fc
      .array(fc.constantFrom('the', 'mill', 'It', '.', 'roof', ' ', '🙂'), { maxLength: 4 })
      .map((words) => words.join(' '));
    const property = fc.property(
      fc.array(text, { minLength: 1, maxLength: 3 }),
      text,
      fc.constantFrom('squad1', 'squad2'),
      (golds, answer, scoring) => {
        const gold = goldIn(MILL, golds);
        const explained = explainAnswer(new PassageText(MILL), gold, scoring, { text: answer, span: null });
        expect(explained).toMatchObject(scoreAnswer(answer, gold, scoring));
        expect(explained.kind).toBeTruthy();
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('locating', () => {
  const found = (passage, answer) =>
    new PassageText(passage).find(answer).map(({ start, end }) => passage.slice(start, end));

  test.each([
    ['A well-known (U.S.) firm', 'well - known ( u . s . )', ['well-known (U.S.)']],
    ['İ 🙂 Café Zoë', 'cafe zoe', ['Café Zoë']],
    ['İ 🙂 ZOË', 'zoë', ['ZOË']],
    ["He didn't (quite) go", "did n't -LRB- quite -RRB-", ["didn't (quite)"]],
    ['the “Big Four” firms', "`` Big Four '' firms", ['Big Four” firms']],
    ['1914–18', '1914 - 18', ['1914–18']],
    ['Art and art in parts', 'art', ['Art', 'art']],
    ['Art and art in parts', 'Art', ['Art']],
    ['in parts', 'art', ['art']],
    ['a cat alone', 'tal', []],
    ['北京在北京市', '北京', ['北京', '北京']],
    ['a.c', '.*', []],
  ])('%j holds %j', (passage, answer, expected) => expect(found(passage, answer)).toEqual(expected));

  const TWICE = 'Otto left. The mill burned. Otto saw the fire.';

  test('of several occurrences the one nearest the gold is taken', () => {
    expect(explain(TWICE, 'the fire', 'Otto')).toMatchObject({
      occurrences: 2,
      place: { start: 28 },
      kind: 'same-sentence',
    });
    expect(explain(TWICE, 'unlabelled', 'Otto')).toMatchObject({ occurrences: 2, place: { start: 0 } });
  });

  test("an answer's own offsets stand", () => {
    expect(explain(TWICE, 'the fire', 'Otto', { start: 0, end: 4 })).toMatchObject({
      occurrences: null,
      kind: 'other-sentence',
    });
  });
});

test.each([
  ['Mr. Lund met J. R. Otto in the U.S. Army. It rained! "Why?" he asked.', ['Mr. ', 'It r', '"Why']],
  ['It cost 3.5 m. and more,\nor so. Then\n\nNext', ['It c', 'Then', 'Next']],
  ['See Convention No. 81, pp. 3 to 9. She said no. Then it ended. 40 left.', ['See ', 'She ', 'Then', '40 l']],
  ['They went along.The mill of Mrs.Lund is on mill.com or ASP.NET now.A fire came.', ['They', 'The ', 'A fi']],
  ['all in lower case. it goes on.', ['all ', 'it g']],
  ['他来了。她走了。', ['他来了。', '她走了。']],
])('sentences of %j', (text, starts) => {
  expect(sentenceStarts(text).map((start) => text.slice(start, start + 4))).toEqual(starts);
});

describe("the decoder's reach", () => {
  const long = Array.from({ length: 40 }, (_, index) => `w${index}`).join(' ');
  test.each([
    [MILL, 'Mara Lund', null, 1],
    [MILL, 'the ROOF!', null, 1],
    [MILL, ['nowhere', 'Otto'], null, 1],
    ['parts of art', 'art', null, 1],
    ['a well-known man', 'wellknown', null, 1],
    [long, long, 'too-long', 6 / 7],
    [MILL, 'because light', 'inside-token', 2 / 3],
    [MILL, 'Otto Smith', 'not-in-passage', 2 / 3],
    ['a well - known man', 'well-known', 'not-in-passage', 0],
  ])('case %#', (passage, gold, unreachable, ceiling) => {
    expect(goldReach(new PassageText(passage), goldIn(passage, gold), 'squad1')).toEqual({
      unreachable,
      ceiling: expect.closeTo(ceiling),
    });
  });
});

test.each([
  ['In what year?', 'what'],
  ['To WHOM, and why?', 'who'],
  ['How many ships?', 'how-many'],
  ["How's that?", 'how'],
  ['When he came home, what did he find?', 'what'],
  ['When did Otto, who left, return?', 'when'],
  ['Somehow the whole _ .', 'other'],
])('%j is of type %s', (question, type) => expect(questionType(question)).toBe(type));

test("a gold's length, position and overlap with the question", () => {
  expect(goldProperties(new PassageText(MILL), 'Who rebuilt the mill?', goldIn(MILL, 'Otto'), 'squad1')).toMatchObject({
    goldLength: 4,
    position: MILL.indexOf('Otto') / MILL.length,
    overlap: 0.5,
  });
});
