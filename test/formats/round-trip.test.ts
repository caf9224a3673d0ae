import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DATASET_FORMATS } from '../../src-main/contract/formats.ts';
import { createDataset } from '../../src-main/core/datasets/create.ts';
import { readPassages } from '../../src-main/store/datasets.ts';
import { datasetBench } from '../support/datasets.ts';

const { core, folder, exportDataset, importFiles } = datasetBench();
const job = { signal: new AbortController().signal, report() {}, scratch: folder };

const AWKWARD = [
  'oak',
  'oak',
  'Elm',
  ' ',
  '  ',
  '\n',
  '\r\n',
  '\r',
  '\t',
  ',',
  ';',
  '"',
  "'",
  '=',
  '-',
  '\\n',
  '🌲',
  'e\u0301',
  '森',
  '007',
  'null',
  '[]',
  '_x000D_',
  '&amp;',
  '<b>',
  '\u0001',
  '\u2028',
  '\uFEFF',
];
const pieces = fc.array(fc.constantFrom(...AWKWARD), { minLength: 1, maxLength: 8 });
const words = pieces.map((parts) => parts.join(''));
const visible = words.filter((text) => text.trim() !== '');
const name = visible.map((text) => text.trim());

const question = fc.record({
  key: fc.oneof(name, fc.nat().map(String)),
  text: words,
  state: fc.constantFrom('answered', 'answered', 'answered', 'unanswerable', 'unlabelled'),
  cuts: fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 3 }),
  otherAnswers: fc.option(fc.uniqueArray(visible, { minLength: 1, maxLength: 2 }), { freq: 2 }),
  original: fc.option(name, { freq: 2 }),
});
const passage = fc.record({
  domain: name,
  title: fc.oneof(fc.constant(''), words),
  parts: pieces,
  questions: fc.array(question, { minLength: 1, maxLength: 3 }),
});

function build({ parts, questions, ...heading }, index) {
  const text = parts.join('');
  const at = (piece) => parts.slice(0, piece).join('').length;
  return {
    ...heading,
    text,
    questions: questions.map(({ key, cuts, otherAnswers, original, ...rest }, i) => {
      const base = { ...rest, key: `${key}${index}${i}`, ...(original ? { original } : {}), answers: [], spans: [] };
      if (rest.state !== 'answered') return base;
      const all = cuts.map(([from, length]) => ({
        start: at(from % parts.length),
        end: at((from % parts.length) + length + 1),
      }));
      const spans = [...new Map(all.map((span) => [JSON.stringify(span), span])).values()].filter(({ start, end }) =>
        text.slice(start, end).trim(),
      );
      const spelled = [...new Set(spans.map(({ start, end }) => text.slice(start, end)))];
      return { ...base, spans, answers: otherAnswers ?? (spelled.length > 0 ? spelled : ['oak']) };
    }),
  };
}

let made = 0;
test.each([...Object.keys(DATASET_FORMATS), 'mrqa.gz'])(
  'export as %s, then import, gives the same dataset',
  async (label) => {
    const [format] = label.split('.');
    const property = fc.asyncProperty(
      fc.array(passage, { minLength: 1, maxLength: 6 }),
      fc.constantFrom('squad1', 'squad2'),
      async (passages, scoring) => {
        const before = await createDataset(
          core.workspace,
          { name: `made-${++made}`, origin: { kind: 'sample' }, scoring },
          passages.map(build),
          job,
        );
        const after = await importFiles(await exportDataset(before.id, format, `${made}.${label}`));
        expect([...readPassages(core.workspace.db, after.id)]).toEqual([...readPassages(core.workspace.db, before.id)]);
        expect(after).toMatchObject({
          scoring: before.scoring,
          fingerprint: before.fingerprint,
          repaired: 0,
          files: [{ format }],
        });
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 10 });
  },
);
