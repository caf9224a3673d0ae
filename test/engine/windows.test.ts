import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_WINDOWS, trainingSettings } from '../../src-main/contract/model-settings.ts';
import { checkTraining, fitWindows, learningRateAt, scheduleTraining } from '../../src-main/engine/settings.ts';
import { answersIn, answersOf, withTargets } from '../../src-main/engine/targets.ts';
import { slideWindows, tokensOf } from '../../src-main/engine/windows.ts';

const SPECIAL = { template: [-1, 'question', -2, 'passage', -2].map((id, place) => ({ id, type: place > 2 ? 1 : 0 })) };
const MODEL = { layers: 6, maxPositions: 512 };
const run = (length, from = 0) => Int32Array.from({ length }, (_, index) => from + index);

test('windows cover every token, overlap as asked and never pass the length', () => {
  const sizes = fc.record({
    windowLength: fc.integer({ min: 24, max: 400 }),
    share: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  fc.assert(
    fc.property(sizes, fc.nat(700), fc.nat(1500), ({ windowLength, share }, questionLength, passageLength) => {
      const settings = fitWindows({ windowLength, overlap: Math.floor(share * (windowLength - 15)) }, MODEL);
      const windows = [...slideWindows(SPECIAL, run(questionLength, 5000), run(passageLength), settings)];
      expect([windows[0].first, windows.at(-1).last]).toEqual([0, passageLength]);
      for (const [index, { ids, first, last, shift }] of windows.entries()) {
        expect(ids.length).toBeLessThanOrEqual(windowLength);
        expect([ids[0], ids[first + shift - 1], ids.at(-1)]).toEqual([-1, -2, -2]);
        expect(ids.subarray(first + shift, -1).join()).toBe(run(last - first, first).join());
        if (index > 0) expect(windows[index - 1].last - first).toBe(settings.overlap);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a window without the whole answer points at [CLS]', () => {
  const windows = [...slideWindows(SPECIAL, run(10), run(800), DEFAULT_WINDOWS)];
  const targetsOf = (window, first, last) => withTargets(window, answersIn(window, [{ first, last, probability: 1 }]));
  const targets = windows.map((window) => targetsOf(window, 369, 372));
  expect(targets.map(({ ids, start, end }) => [ids[start.indexOf(1)], ids[end.indexOf(1)]])).toEqual([
    [-1, -1],
    [369, 372],
    [-1, -1],
  ]);
  expect(targetsOf(windows[0], 370, 370).end.indexOf(1)).toBe(382);
});

test("a teacher's spans reach the student's own tokens, and the rest of the probability goes to [CLS]", () => {
  const tokens = { starts: Int32Array.of(0, 2, 5, 9), ends: Int32Array.of(2, 4, 8, 12) };
  const taught = [
    { span: { start: 0, end: 4 }, probability: 0.4 },
    { span: { start: 1, end: 7 }, probability: 0.2 },
    { span: { start: 4, end: 5 }, probability: 0.2 },
    { span: { start: 9, end: 12 }, probability: 0.1 },
    { span: null, probability: 0.1 },
  ];
  const window = { ids: run(5), types: run(5), first: 0, last: 3, shift: 2 };
  const { start, end } = withTargets(window, answersIn(window, answersOf({ taught }, tokens)));
  expect([...start]).toEqual([0.25, 0, 0.75, 0, 0]);
  expect([...end]).toEqual([0.25, 0, 0, 0.5, 0.25]);
  expect(answersOf({ taught: [taught[2]] }, tokens)).toBeUndefined();
});

test('a span takes the tokens that it touches', () => {
  const tokens = { starts: Int32Array.of(0, 4, 9), ends: Int32Array.of(3, 8, 12) };
  expect(tokensOf({ start: 3, end: 9 }, tokens)).toEqual([1, 1]);
  expect(tokensOf({ start: 5, end: 10 }, tokens)).toEqual([1, 2]);
  expect(tokensOf({ start: 3, end: 4 }, tokens)).toBeUndefined();
});

test("window settings come from the user, then the model's training, then the defaults", () => {
  const defaults = { windowLength: 256, overlap: 32, maxAnswerLength: 10 };
  expect(fitWindows({}, MODEL)).toEqual({ windowLength: 384, overlap: 128, maxAnswerLength: 30 });
  expect(fitWindows({}, { ...MODEL, defaults })).toEqual(defaults);
  expect(fitWindows({ windowLength: 96 }, { ...MODEL, defaults })).toEqual({ ...defaults, windowLength: 96 });
  expect(fitWindows({}, { layers: 6, maxPositions: 128 })).toMatchObject({ windowLength: 128, overlap: 42 });
  expect(() => fitWindows({ overlap: 384 }, MODEL)).toThrow(/no room for the question/);
});

test("the defaults are the papers'", () => {
  expect(trainingSettings.parse({})).toMatchObject({
    learningRate: 3e-5,
    batchSize: 16,
    epochs: 3,
    seed: 42,
    freeze: 0,
    decay: 'none',
    weightDecay: 0,
    clipNorm: 0,
  });
  expect(() => checkTraining(trainingSettings.parse({ freeze: 6 }), MODEL)).not.toThrow();
  expect(() => checkTraining(trainingSettings.parse({ freeze: 5, reinitLayers: 2 }), MODEL)).toThrow(
    /freeze random weights/,
  );
});

test.each([
  [{}, 100, 400, { steps: 21, evalEvery: 7 }],
  [{}, 1600, 400, { steps: 300, evalEvery: 50 }],
  [{ maxSteps: 1000, evalEvery: 9 }, 100, 400, { steps: 1000, evalEvery: 9 }],
  [{}, 400_000, 400, { steps: 75_000, evalEvery: 1900 }],
  [{}, 1600, 10_000, { steps: 300, evalEvery: 200 }],
])('%o on %i windows with %i validation questions plans %o', (settings, windows, questions, plan) => {
  expect(scheduleTraining(trainingSettings.parse(settings), windows, questions)).toMatchObject(plan);
});

test('the learning rate warms up, then stays or falls', () => {
  const rates = (decay) =>
    [0, 1, 2, 6, 9].map((done) =>
      learningRateAt(trainingSettings.parse({ learningRate: 8, warmup: 0.2, decay }), done, 10),
    );
  expect(rates('none')).toEqual([0, 4, 8, 8, 8]);
  expect(rates('linear')).toEqual([0, 4, 8, 4, 1]);
});
