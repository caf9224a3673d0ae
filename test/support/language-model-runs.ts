import { addDataset, addRun } from './runs.ts';

const NAMES = 'Ada Bruno Celia Dov Edda Farid Greta Hugo'.split(' ');
const FILLER = 'The valley was quiet then, and few carts used the road. Rain fell for most of that spring.';

/**
 * Forty passages in two domains, each with one question and every fifth with an unanswerable one too.
 * `add(name, answer)` makes a run from a function of the question. `spans` is right on three passages in five.
 */
export async function addMills(core, { filler = FILLER, name = 'mills' } = {}) {
  const mills = Array.from({ length: 40 }, (_, index) => {
    const gold = NAMES[index % NAMES.length];
    const passage = `${gold} built the mill in ${1800 + index}. Otto sold it. ${filler}`.trim();
    return { index, gold, passage, span: index % 5 < 3 ? gold : 'Otto' };
  });
  const dataset = await addDataset(
    core,
    name,
    mills.map(({ index, gold, passage }) => [
      index % 2 ? 'north' : 'south',
      passage,
      [
        [`who-${index}`, 'Who built the mill?', gold],
        ...(index % 5 ? [] : [[`cost-${index}`, 'What did it cost?', 'unanswerable']]),
      ],
    ]),
  );
  async function add(run, answer, refusal = '') {
    const answers = mills.flatMap((mill) => [
      [`who-${mill.index}`, answer(mill)],
      ...(mill.index % 5 ? [] : [[`cost-${mill.index}`, refusal]]),
    ]);
    return (await addRun(core, dataset, run, Object.fromEntries(answers))).id;
  }
  const find = (key) => core.call('annotations.find', { datasetId: dataset.id, key });
  return { dataset, mills, add, find, spans: await add(`${name} spans`, ({ span }) => span) };
}
