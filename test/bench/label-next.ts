/** How many of a model's errors "label next" finds on the public predictions, and its time on 100,000 questions. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { Core } from '../../src-main/core/index.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { addDataset, addRun } from '../support/runs.ts';

const FIRST = 100;
const data = process.argv[2] ?? join(import.meta.dirname, '../../../shared/data');
const folder = mkdtempSync(join(tmpdir(), 'spanwise-'));
const core = new Core(folder);
const filesIn = (path) => readdirSync(join(data, path)).map((file) => join(data, path, file));
const list = async (runIds, order, limit, offset = 0) =>
  (await core.call('questions.list', { selection: { runIds }, order, limit, offset })).rows;

function withoutGold(file, index) {
  const squad = JSON.parse(readFileSync(file, 'utf8'));
  for (const { qas } of squad.data.flatMap(({ paragraphs }) => paragraphs)) for (const qa of qas) delete qa.answers;
  const copy = join(folder, `unlabelled-${index}.json`);
  writeFileSync(copy, JSON.stringify(squad));
  return copy;
}

async function errorsFound(name, files, predictions) {
  const load = async (name, files) => {
    const { id: datasetId } = await core.run('datasets.import', { name, files });
    const ids = [];
    for (const file of predictions) {
      ids.push((await core.run('predictions.import', { name: `${name} ${parse(file).name}`, datasetId, file })).id);
    }
    return ids;
  };
  const scored = await load(name, files);
  const blind = await load(`${name} unlabelled`, files.map(withoutGold));
  const all = [...(await list(scored, 'dataset', 1000)), ...(await list(scored, 'dataset', 1000, 1000))];
  const rows = [];
  for (const [run, file] of predictions.entries()) {
    const wrong = new Set(all.filter(({ answers }) => answers[run].em === 0).map(({ key }) => key));
    const found = async (runIds) =>
      (await list(runIds, 'label-next', FIRST)).filter(({ key }) => wrong.has(key)).length;
    const random = Math.round((FIRST * wrong.size) / all.length);
    rows.push({ model: parse(file).name, random, alone: await found([blind[run]]), together: await found(blind) });
  }
  console.log(`${name}: errors among the first ${FIRST}`);
  console.table(rows);
}

async function time() {
  const random = seededRandom(1);
  const words = (count) => Array.from({ length: count }, () => `w${Math.floor(3000 * random() ** 3)}`).join(' ');
  const passages = Array.from({ length: 20_000 }, (_, passage) => [
    'all',
    words(12),
    [0, 1, 2, 3, 4].map((n) => [`${passage}-${n}`, `What ${words(9)}?`, 'unlabelled']),
  ]);
  const dataset = await addDataset(core, 'large', passages);
  const runIds = [];
  for (const name of ['a', 'b', 'c']) {
    const answers = passages.flatMap(([, text, questions]) =>
      questions.map(([key]) => [
        key,
        { text: text.split(' ', 1 + Math.floor(3 * random())).join(' '), confidence: random() },
      ]),
    );
    runIds.push((await addRun(core, dataset, name, Object.fromEntries(answers))).id);
  }
  const timed = async (what) => {
    const began = performance.now();
    const rows = await list(runIds, 'label-next', 50);
    console.log(`${what}: ${Math.round(performance.now() - began)} ms`);
    return rows;
  };
  const [first] = await timed('100,000 questions and three runs');
  await core.call('annotations.correct', { questionId: first.id, edit: { action: 'unanswerable' } });
  await timed('After a label');
}

try {
  await errorsFound('xquad', [join(data, 'xquad/xquad.en.json')], filesIn('xquad/predictions'));
  await errorsFound('robustqa', filesIn('robustqa/val'), filesIn('robustqa/predictions'));
  await time();
} finally {
  await core.close();
  rmSync(folder, { recursive: true });
}
