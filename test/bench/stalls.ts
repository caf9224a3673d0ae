/**
 * Inputs that could cost questions × length, each imported, scored, exported and augmented in its own process:
 * `npm run bench:stalls -- long-golds book`. Times are CPU seconds; `held` is the longest transaction and `deaf` the
 * longest stretch in which the core could hear nothing, in milliseconds.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { Core } from '../../src-main/core/index.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { watchTransactions } from '../../src-main/store/database.ts';

const random = seededRandom('stalls');
const pick = (size) => Math.floor(random() * size);
const letters = (size) => Array.from({ length: size }, () => String.fromCharCode(97 + pick(26))).join('');
const vocabulary = ['the', 'of', 'and', 'a', ...Array.from({ length: 20_000 }, () => letters(3 + pick(6)))];
/** By Zipf's law. */
const word = () => vocabulary[Math.floor(vocabulary.length ** random()) - 1];

const STYLES = {
  prose: () => word() + ([', ', '. ', '-', "'s "][pick(25)] ?? ' '),
  endless: () => `${word()} `,
  repetitive: () => ['red ', 'blue ', 'green ', 'red, '][pick(4)],
  unspaced: () => String.fromCharCode(0x4e00 + Math.floor(3000 ** random())) + (pick(12) ? '' : '，'),
  commas: () => `${word()},`,
};

const BOOK = { passages: 1, words: 200_000 };
const CASES = {
  'short-golds': {},
  'long-golds': { gold: 80 },
  'short-golds-apart': { passages: 4000 },
  'long-golds-apart': { passages: 4000, gold: 80 },
  'short-golds-shared': { passages: 40 },
  'long-golds-shared': { passages: 40, gold: 80 },
  repetitive: { style: 'repetitive' },
  'repetitive-long-golds': { style: 'repetitive', gold: 80 },
  'absent-long-golds': { gold: 80, spoil: 'absent' },
  'long-answers': { answer: 1000 },
  'no-sentence-end': { passages: 10, words: 20_000, style: 'endless' },
  'no-spaces': { style: 'unspaced', gold: 80 },
  'one-run': { passages: 1, words: 20_000, style: 'commas', questions: 100 },
  book: BOOK,
  'book-long-golds': { ...BOOK, gold: 80 },
  'book-absent-golds': { ...BOOK, spoil: 'absent' },
  'book-wrong-case': { ...BOOK, spoil: 'case' },
  'book-wrong-offsets': { ...BOOK, spoil: 'offset' },
  'book-common-answers': { ...BOOK, gold: 1, answer: 1, spoil: 'unplaced' },
  'many-questions': { passages: 20_000, words: 100, questions: 100_000 },
};
const USUAL = { passages: 400, words: 3000, questions: 4000, gold: 3, answer: 3, style: 'prose' };

function writeFiles(folder, { passages, words, questions, gold, answer, style, spoil }) {
  const predictions = {};
  const paragraphs = Array.from({ length: passages }, () => {
    const pieces = Array.from({ length: words }, STYLES[style]);
    let length = 0;
    const starts = pieces.map((piece) => (length += piece.length) - piece.length);
    const context = pieces.join('');
    const draw = (size) => {
      const first = pick(words - size);
      return { text: context.slice(starts[first], starts[first + size]).trim(), answer_start: starts[first] };
    };
    const qas = Array.from({ length: questions / passages }, () => {
      const id = letters(24);
      const given = draw(gold);
      if (spoil === 'absent') given.text = Array.from({ length: gold }, word).concat('q9').join(' ');
      if (spoil === 'case') given.text = given.text.toUpperCase();
      if (spoil === 'offset') given.answer_start++;
      if (spoil === 'unplaced') given.answer_start = -1;
      predictions[id] = draw(answer).text;
      return { id, question: `What ${Array.from({ length: 9 }, word).join(' ')}?`, answers: [given] };
    });
    return { context, qas };
  });
  writeFileSync(join(folder, 'data.json'), JSON.stringify({ data: [{ title: 'Generated', paragraphs }] }));
  writeFileSync(join(folder, 'predictions.json'), JSON.stringify(predictions));
}

async function measure(name, folder) {
  const core = new Core(join(folder, 'workspace'));
  const cells = [];
  const step = async (title, work) => {
    let held = 0;
    const stopWatching = watchTransactions((milliseconds) => (held = Math.max(held, milliseconds)));
    const delay = monitorEventLoopDelay({ resolution: 5 });
    delay.enable();
    await setTimeout(10);
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    await setTimeout(10);
    delay.disable();
    stopWatching();
    const deaf = Math.round(delay.max / 1e6);
    cells.push(`${title} ${((user + system) / 1e6).toFixed(2)} s (held ${Math.round(held)}, deaf ${deaf})`);
    return result;
  };
  const files = [join(folder, 'data.json')];
  const { id: datasetId } = await step('import', () => core.run('datasets.import', { files, name: 'data' }));
  const file = join(folder, 'predictions.json');
  const run = await step('score', () => core.run('predictions.import', { file, datasetId, name: 'run' }));
  const selection = { runIds: [run.id] };
  const [{ id }] = (await core.call('questions.list', { selection, limit: 1 })).rows;
  await step('show', () => core.call('questions.detail', { selection, id }));
  const csv = { selection, file: join(folder, 'out.csv'), columns: ['id', 'offsets'] };
  await step('CSV', () => core.run('slices.export', csv));
  if (process.argv.includes('--augment')) {
    // Each variant of a passage is stored whole, which for a book's questions would be gigabytes.
    const target = name.startsWith('book') ? 'question' : 'both';
    const recipe = { techniques: ['delete'], words: 'alphanumeric', target };
    await step('augment', () => core.run('augment', { datasetId, name: 'more', recipe }));
  }
  console.log(`${name}: ${cells.join('; ')}; peak ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
  await core.close();
}

const given = process.argv.slice(2);
const flags = given.filter((argument) => argument.startsWith('--'));
const names = given.filter((argument) => !argument.startsWith('--'));
if (flags.includes('--measure')) {
  await measure(...names);
} else {
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    if (!(name in CASES)) throw new Error(`The cases are ${Object.keys(CASES).join(', ')}.`);
    const folder = mkdtempSync(join(tmpdir(), 'spanwise-bench-'));
    try {
      writeFiles(folder, { ...USUAL, ...CASES[name] });
      execFileSync(process.execPath, [import.meta.filename, '--measure', name, folder, ...flags], { stdio: 'inherit' });
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
