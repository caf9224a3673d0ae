/** The benchmark's fixed work, as token windows, so that every contender gets the very same input. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_WINDOWS } from '../../../src-main/contract/model-settings.ts';
import { answersIn, answersOf } from '../../../src-main/engine/targets.ts';
import { slideWindows } from '../../../src-main/engine/windows.ts';
import { readPassages } from './common.ts';

const BATCH = 16;
const ANSWER_PASSAGE_WORDS = 150;

const filesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));

/** For each question, its windows. */
async function encode(tokenizer, passages) {
  const questions = [];
  for (const passage of passages) {
    const tokens = await tokenizer.tokens(passage.text);
    for (const question of passage.questions) {
      const [ids] = await tokenizer.ids([question.text]);
      const answers = (question.spans.length > 0 && answersOf(question, tokens)) || [];
      const windows = [...slideWindows(tokenizer, ids, tokens.ids, DEFAULT_WINDOWS)].map((window) => {
        const [{ first = 0, last = 0 } = {}] = answersIn(window, answers);
        return { ids: [...window.ids], types: [...window.types], start: first, end: last };
      });
      questions.push(windows);
    }
  }
  return questions;
}

/**
 * Groups the whole set by length and takes batches at even ranks. The tuned peer gets those batches,
 * which need as little padding as in a long training; the others get the same windows mixed.
 */
function trainingWork(questions, steps) {
  const sorted = questions.flat().sort((a, b) => a.ids.length - b.ids.length);
  const grouped = Array.from({ length: steps }, (_, step) => {
    const from = Math.round(((step + 0.5) / steps) * sorted.length - BATCH / 2);
    return sorted.slice(from, from + BATCH);
  });
  const mixed = grouped.map((_, step) => grouped.flat().filter((_window, index) => index % steps === step));
  return { grouped, mixed, questions: (steps * BATCH * questions.length) / sorted.length };
}

/** One piece of work per round. Together the rounds predict every `every`-th validation question once. */
export async function benchmarkWork(tokenizer, robustqa, { rounds, steps, every }) {
  const training = await encode(tokenizer, await readPassages(filesIn(join(robustqa, 'train'))));
  const passages = await readPassages(filesIn(join(robustqa, 'val')));
  const validation = await encode(tokenizer, passages);

  const long = passages.find(({ text }) => text.split(/\s+/).length >= ANSWER_PASSAGE_WORDS);
  const text = long.text.split(/\s+/).slice(0, ANSWER_PASSAGE_WORDS).join(' ');
  const [[answer]] = await encode(tokenizer, [{ text, questions: [{ text: long.questions[0].text, spans: [] }] }]);

  return Array.from({ length: rounds }, (_, round) => {
    const questions = validation.filter((_windows, index) => index % (rounds * every) === round * every);
    return {
      train: trainingWork(training, steps),
      predict: { windows: questions.flat(), questions: questions.length },
      answer,
    };
  });
}
