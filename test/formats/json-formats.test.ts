import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { datasetBench, lines, qa, squad } from '../support/datasets.ts';

const { file, importContent, importFiles, importRun, exportDataset } = datasetBench();
const exported = async (id, format?) => JSON.parse(readFileSync(await exportDataset(id, format), 'utf8'));
const questionsOf = ({ data }) => data.flatMap(({ paragraphs }) => paragraphs.flatMap(({ qas }) => qas));
const KILN = 'The kiln was lit at dawn by Mara.';

describe('SQuAD', () => {
  test('a passage keeps its leading spaces, and an offset counted without them is repaired', async () => {
    const dataset = await importContent(
      squad(
        ['   Moles eat grubs.', qa('a', 'What?', ['grubs', 13])],
        ['   Wrens eat gnats.', qa('b', 'What?', ['gnats', 10])],
      ),
    );
    expect(dataset).toMatchObject({ repaired: 1, flagged: 0 });
    expect(dataset.all.map(({ passage, spans }) => [passage, spans[0].start])).toEqual([
      ['   Moles eat grubs.', 13],
      ['   Wrens eat gnats.', 13],
    ]);
  });

  test('an offset counted with LF is repaired, and the passage keeps its CRLF', async () => {
    const { all } = await importContent(squad(['One.\r\nTwo.\r\nAdd salt.', qa('a', 'Add what?', ['salt', 14])]));
    expect(all[0]).toMatchObject({ passage: 'One.\r\nTwo.\r\nAdd salt.', spans: [{ start: 16, end: 20 }] });
  });

  test('of offsets that are all 0, the clear one is repaired; the others are scored but not trained on', async () => {
    const dataset = await importContent(
      squad(
        ['The cat sleeps on the stove.', qa('clear', 'Where?', ['on the stove', 0])],
        ['My old dog met an old fox.', qa('twice', 'What age?', ['old', 0])],
        ['It rained all day.', qa('absent', 'Who came?', ['the vicar', 0])],
      ),
    );
    expect(dataset).toMatchObject({ questions: 3, repaired: 1, flagged: 2, trainable: 1 });
    expect(dataset.all.map(({ spans }) => spans)).toEqual([[{ start: 15, end: 27 }], [], []]);
    expect(await importRun(dataset.id, { clear: 'on the stove', twice: 'old', absent: 'vicar' })).toMatchObject({
      em: 100,
    });
  });

  test('in 1.1 only is_impossible means unanswerable, and it picks the rules of 2.0', async () => {
    const mixed = await importContent(
      squad([KILN, qa('a', 'Who?', ['Mara', 28]), qa('b', 'Why?'), { ...qa('c', 'How hot?'), is_impossible: true }]),
    );
    expect(mixed.all.map(({ state }) => state)).toEqual(['answered', 'unlabelled', 'unanswerable']);
    expect(mixed.scoring).toBe('squad2');
    expect(await importContent(squad([KILN, qa('a', 'Who?')]))).toMatchObject({ unlabelled: 1, scoring: 'squad1' });
  });

  test('a version and a title count when they come last', async () => {
    const paragraphs = [{ context: KILN, qas: [qa('a', 'Who?', ['Mara', 28])] }];
    const dataset = await importContent({ data: [{ paragraphs, title: 'Kilns' }], version: 'v2.0' });
    expect(await exported(dataset.id)).toMatchObject({ version: 'v2.0', data: [{ title: 'Kilns' }] });
  });

  test('a long integer id keeps every digit', async () => {
    const { all } = await importContent(
      JSON.stringify(squad([KILN, qa(7, 'Who?')])).replace('"id":7', '"id":9007199254740993123'),
    );
    expect(all[0].key).toBe('9007199254740993123');
  });

  test('a very long question and a 100,000-word passage come in whole', async () => {
    const passage = `${'grain after grain '.repeat(33_334)}of sand`;
    const question = `${'and then '.repeat(300)}what?`;
    const { all } = await importContent(squad([passage, qa('a', question, ['sand', passage.length - 4])]));
    expect(all[0]).toMatchObject({ passage, text: question, marked: ['sand'] });
  });
});

describe('ids', () => {
  test('a repeated id is one question with several answers; the same words on two passages are two', async () => {
    const { all } = await importContent(
      squad(
        [KILN, qa(1, 'When?', ['dawn', 20]), qa(1, 'When?', ['at dawn', 17])],
        ['It cooled by dusk.', qa(2, 'When?', ['dusk', 13])],
      ),
    );
    expect(all.map(({ key, answers }) => [key, answers])).toEqual([
      ['1', ['dawn', 'at dawn']],
      ['2', ['dusk']],
    ]);
  });

  test('an id that is both answered and unanswerable is flagged', async () => {
    const { all } = await importContent(
      squad([KILN, { ...qa(1, 'When?'), is_impossible: true }, qa(1, 'When?', ['dawn', 20])]),
    );
    expect(all).toMatchObject([{ state: 'answered', spans: [], note: { outcome: 'flagged' } }]);
  });

  test('one id with two questions is refused, naming both files', async () => {
    const files = ['Who?', 'Why?', 'When?'].map((text, i) =>
      file(squad([KILN, qa(i === 1 ? 'y' : 'x', text)]), `clash-${i}.json`),
    );
    await expect(importFiles(...files)).rejects.toThrow(/"x".*two different questions.*clash-0\.json.*clash-2\.json/);
  });
});

test('each file is a domain, with its folder on a clash', async () => {
  const names = ['quiz.en.json', 'north/tides', 'south/tides.jsonl.gz', 'pair.json', 'pair.csv'];
  const { domains } = await importFiles(...names.map((name, i) => file(squad([KILN, qa(i, 'Who?')]), name)));
  expect(domains.map(({ name }) => name)).toEqual(['quiz.en', 'north/tides', 'south/tides', 'pair.json', 'pair.csv']);
});

describe('MRQA', () => {
  const record = {
    context: '[TLE] A home - made loom.',
    qas: [
      {
        qid: 'a',
        question: 'What loom?',
        answers: ['home-made'],
        detected_answers: [{ text: 'home-made', char_spans: [[8, 18]] }],
      },
    ],
  };

  test.each([
    ['with a header', lines({ header: { dataset: 'Looms' } }, record)],
    ['without one', lines(record)],
    ['gzipped', gzipSync(lines({ header: {} }, record))],
  ])('%s: trains on the inclusive span and scores on the answers', async (_, content) => {
    const dataset = await importContent(content);
    expect(dataset).toMatchObject({ repaired: 0, flagged: 0, files: [{ format: 'mrqa' }] });
    expect(dataset.all).toMatchObject([{ passage: record.context, answers: ['home-made'], marked: ['home - made'] }]);
    expect(await importRun(dataset.id, { a: 'home-made' })).toMatchObject({ em: 100 });
  });

  test("the hub's copy keeps its spans and its subsets", async () => {
    const detected_answers = { text: ['loom'], char_spans: [{ start: [14, 2], end: [17, 5] }] };
    const row = { subset: 'Looms', context: 'A loom, and a loom.', qid: 'a', question: 'What?', detected_answers };
    expect((await importContent(lines({ ...row, answers: ['a loom'] }))).all).toMatchObject([
      {
        key: 'a',
        domain: 'Looms',
        answers: ['a loom'],
        spans: [
          { start: 14, end: 18 },
          { start: 2, end: 6 },
        ],
      },
    ]);
  });

  test('its SQuAD export has a true span first, and still accepts the answer', async () => {
    const [question] = questionsOf(await exported((await importContent(lines(record))).id));
    expect(question.answers).toEqual([
      { text: 'home - made', answer_start: 8 },
      { text: 'home-made', answer_start: -1 },
    ]);
  });
});

describe('Hugging Face rows', () => {
  const row = (id, text, answer_start, context = KILN) => ({
    id,
    context,
    question: `Q${id}?`,
    answers: { text, answer_start },
  });
  const rows = [
    row('a', [], []),
    row('b', ['dusk'], [13], 'It cooled by dusk.'),
    row('c', ['dawn', 'at dawn'], [20, 17]),
  ];

  test.each([
    ['lines', lines(...rows)],
    ['a list', rows],
    ['a list under "data"', { version: '0.1', data: rows }],
  ])('as %s: empty lists mean unanswerable, and rows share their passage', async (_, content) => {
    const dataset = await importContent(content);
    expect(dataset).toMatchObject({ passages: 2, unanswerable: 1, scoring: 'squad2' });
    expect(dataset.all.find(({ key }) => key === 'c').marked).toEqual(['dawn', 'at dawn']);
  });

  test('rows that lack the field are unlabelled, however many come before the first answer', async () => {
    const bare = Array.from({ length: 150 }, (_, id) => ({ id, context: KILN, question: 'Who?' }));
    expect(await importContent(lines(...bare, ...rows))).toMatchObject({
      unlabelled: 150,
      answered: 2,
      unanswerable: 1,
    });
  });

  test('a file with no answer at all is unlabelled', async () => {
    expect(await importContent(lines(row('a', [], []), row('b', [], [])))).toMatchObject({
      unlabelled: 2,
      scoring: 'squad1',
    });
  });
});

describe('Label Studio', () => {
  const mark = (start, end, text?) => ({
    result: [{ type: 'labels', value: { start, end, text, labels: ['Answer'] } }],
  });
  const task = (id, text, annotations, field = 'annotations') => ({
    id,
    data: { text, question: 'How many?' },
    [field]: annotations,
  });

  test('UTF-16 offsets are repaired and export as code points; a cancelled annotation is skipped', async () => {
    const dataset = await importContent([
      task(1, '🌰🌰🌰 weigh six grams', [mark(13, 16, 'six'), { was_cancelled: true, result: [] }]),
    ]);
    expect(dataset.all).toMatchObject([
      { key: '1', state: 'answered', marked: ['six'], note: { outcome: 'repaired' } },
    ]);
    expect(questionsOf(await exported(dataset.id))[0].answers).toEqual([{ text: 'six', answer_start: 10 }]);
  });

  test('a comment is no answer, and a typed answer counts where nothing is marked', async () => {
    const typed = (from_name, text) => ({ from_name, type: 'textarea', value: { text: [text] } });
    const { all } = await importContent([
      task(1, 'Take four.', [{ result: [...mark(5, 9).result, typed('other', 'Take')] }]),
      task(2, 'Take five.', [{ result: [typed('answer_comment', 'Take'), typed('other', 'not sure')] }]),
      task(3, 'Take six.', [{ result: [typed('answer', '6'), typed('reply', 'six')] }]),
    ]);
    expect(all.map(({ state, answers }) => [state, ...answers])).toEqual([
      ['answered', 'four'],
      ['unlabelled'],
      ['answered', '6', 'six'],
    ]);
  });

  test('JSON-MIN has the same spans', async () => {
    const answer = [mark(5, 11, 'two\\nor'), mark(12, 17)].map(({ result }) => result[0].value);
    const dataset = await importContent([{ id: 1, text: 'Take two\nor three.', question: 'How many?', answer }]);
    expect(dataset).toMatchObject({
      flagged: 0,
      all: [{ answers: ['two\nor', 'three'], marked: ['two\nor', 'three'] }],
    });
  });

  test('an empty result is no answer, no annotation is unlabelled, and old exports say completions', async () => {
    const { all } = await importContent([
      task(1, 'None here.', [{ result: [] }]),
      task(2, 'Not seen yet.', []),
      task(3, 'Take four.', [mark(5, 9)], 'completions'),
      task(4, 'Take two\nor three.', [mark(5, 11, 'two\\nor')]),
    ]);
    expect(all.map(({ state, answers }) => [state, ...answers])).toEqual([
      ['unanswerable'],
      ['unlabelled'],
      ['answered', 'four'],
      ['answered', 'two\nor'],
    ]);
  });
});

test('Haystack: a second answer is the question again, under its integer id', async () => {
  const dataset = await importContent(squad([KILN, qa('5', 'When?', ['dawn', 20], ['at dawn', 17])]));
  const path = await exportDataset(dataset.id, 'haystack');
  expect(questionsOf(JSON.parse(readFileSync(path, 'utf8')))).toMatchObject([
    { id: 5, answers: [{ text: 'dawn', answer_start: 20, answer_end: 24 }] },
    { id: 5, answers: [{ text: 'at dawn', answer_start: 17 }] },
  ]);
  expect(await importFiles(path)).toMatchObject({ questions: 1, files: [{ format: 'haystack' }] });
});
