import { createDataset } from '../../src-main/core/datasets/create.ts';
import { createRun } from '../../src-main/core/runs/create.ts';

export const quietJob = () => ({ signal: new AbortController().signal, report() {}, scratch: '' });

/** A question whose golds are marked at their first occurrences. `gold` may also be a state without answers. */
export function goldIn(passage, gold) {
  if (gold === 'unanswerable' || gold === 'unlabelled') return { state: gold, answers: [], spans: [] };
  const answers = [gold].flat();
  const spans = answers
    .filter((text) => passage.includes(text))
    .map((text) => ({ start: passage.indexOf(text), end: passage.indexOf(text) + text.length }));
  return { state: 'answered', answers, spans };
}

/** Passages are `[domain, text, [[key, question, gold], …]]`. */
export function addDataset(core, name, passages) {
  const full = passages.map(([domain, text, questions]) => ({
    domain,
    title: '',
    text,
    questions: questions.map(([key, question, gold, more]) => ({
      key,
      text: question,
      ...goldIn(text, gold),
      ...more,
    })),
  }));
  return createDataset(core.workspace, { name, origin: { kind: 'import', files: [] } }, full, quietJob());
}

/** Answers are `{key: text}`, or `{key: part of a Prediction}`. */
export function addRun(core, dataset, name, answers, job = quietJob()) {
  const predictions = Object.entries(answers).map(([key, answer]) => ({
    key,
    span: null,
    confidence: null,
    nbest: [],
    ...(typeof answer === 'string' ? { text: answer } : answer),
  }));
  return createRun(core.workspace, { name, datasetId: dataset.id, origin: {} }, predictions, job);
}

export const MILL =
  'Mara Lund built the mill in 1874. It burned down because lightning struck the roof. Her son Otto rebuilt it.';
export const CAFE = '🙂 The café opens at nine. Zoë bakes rye bread there, and Otto sells it.';

/** Seven questions in two domains, with three runs that between them show every kind of agreement. */
export async function addExample(core) {
  const dataset = await addDataset(core, 'village', [
    [
      'history',
      MILL,
      [
        ['built', 'Who built the mill?', 'Mara Lund'],
        ['year', 'When was the mill built?', '1874'],
        ['fire', 'Why did it burn down?', 'lightning struck the roof'],
        ['cost', 'How much did it cost?', 'unanswerable'],
      ],
    ],
    [
      'town news',
      CAFE,
      [
        ['bakes', 'What does Zoë bake?', 'rye bread'],
        ['opens', '=When does the café open?', '9 am', { note: { outcome: 'flagged', text: 'Not in the passage.' } }],
        ['sells', 'Who sells it?', 'unlabelled'],
      ],
    ],
  ]);
  const nbest = [
    { text: 'rye bread', span: null, probability: 0.9 },
    { text: 'bread', span: null, probability: 0.1 },
  ];
  const base = {
    built: 'Mara Lund',
    year: 'in 1874',
    fire: 'lightning',
    cost: '',
    bakes: 'Otto',
    opens: 'nine',
    sells: 'Otto',
  };
  const tuned = { built: 'mara lund', year: '1874', fire: 'Otto', cost: '1874', opens: 'nine', sells: 'Zoë' };
  const third = { built: 'Mara Lund', year: '1874', fire: 'a storm', bakes: 'rye bread', opens: 'nine', sells: 'Otto' };
  const runs = [
    await addRun(core, dataset, 'base', base),
    await addRun(core, dataset, 'tuned', { ...tuned, bakes: { text: 'rye bread', confidence: 0.9, nbest } }),
    await addRun(core, dataset, 'run "3", late', { ...third, stray: 'x' }),
  ];
  return { dataset, runs, runIds: runs.map(({ id }) => id) };
}
