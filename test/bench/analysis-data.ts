/** Invented questions and runs, shaped like SQuAD's dev set and its leaderboard systems. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src-main/domain/random.ts';

const COMMON = 'the of and in to a is was as for by that with on from are an at it which'.split(' ');
const SYLLABLES = 'ba ca de el fi gon han in jo ka li mer nu or pa qui ra st tu ve wa xi yo zen'.split(' ');
const OPENINGS = ['What', 'What', 'What', 'Who', 'When', 'Where', 'Which', 'Why', 'How', 'How many'];
const DOMAINS = ['news', 'exams', 'films', 'facts'];
const LEVELS = ['easy', 'medium', 'hard'];
const QUESTIONS_PER_PASSAGE = 5;

/** Writes one SQuAD file for each domain and one `{id: text}` file for each run. */
export function writeAnalysisData(folder, questions, runs) {
  const random = seededRandom('analysis', questions);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const rare = Array.from({ length: 30_000 }, () =>
    Array.from({ length: 2 + below(3) }, () => pick(SYLLABLES)).join(''),
  );
  const word = () => (random() < 0.35 ? pick(COMMON) : rare[Math.floor(rare.length ** random()) - 1]);
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const sentence = () =>
    Array.from({ length: 12 + below(24) }, (_, index) =>
      index === 0 || random() < 0.12 ? capital(word()) : word(),
    ).map((text, index, { length }) => text + (index === length - 1 ? '.' : random() < 0.06 ? ',' : ''));

  const paragraphs = DOMAINS.map(() => []);
  const predictions = Array.from({ length: runs }, () => ({}));
  for (let made = 0; made < questions;) {
    const words = Array.from({ length: 3 + below(5) }, sentence).flat();
    const textOf = ([first, length]) =>
      words
        .slice(first, first + length)
        .join(' ')
        .replace(/[.,]$/, '');
    const anySpan = () => [2 + below(words.length - 4), 1 + Math.floor(random() ** 3 * 9)];
    const nearby = ([first, length]) => [first - below(3) + below(2), Math.max(1, length + below(5) - 1)];
    const qas = [];
    for (; qas.length < QUESTIONS_PER_PASSAGE && made < questions; made++) {
      const id = Array.from({ length: 3 }, () =>
        below(2 ** 32)
          .toString(16)
          .padStart(8, '0'),
      ).join('');
      const gold = anySpan();
      const golds = [gold, ...Array.from({ length: below(3) }, () => (random() < 0.6 ? gold : nearby(gold)))];
      const asked = Array.from({ length: 6 + below(8) }, () =>
        random() < 0.5 ? words[Math.max(0, gold[0] - below(12))] : word(),
      );
      qas.push({
        id,
        difficulty: LEVELS[made % LEVELS.length],
        year: 1950 + ((made * 7) % 75),
        question: `${pick(OPENINGS)} ${asked.join(' ').replace(/[.,]/g, '')}?`,
        answers: golds.map((span) => ({
          text: textOf(span),
          answer_start: words.slice(0, span[0]).join(' ').length + 1,
        })),
      });
      const difficulty = random();
      const distractor = anySpan();
      for (const [run, answers] of predictions.entries()) {
        const isRight = difficulty + 0.5 * (random() - 0.5) < 0.5 + 0.01 * run;
        const text = textOf(isRight ? gold : pick([nearby(gold), nearby(gold), distractor, anySpan()]));
        // Every fifth run writes as an uncased model's tokeniser does.
        answers[id] = run % 5 === 4 ? text.toLowerCase().replace(/[.,]/g, ' $&') : text;
      }
    }
    pick(paragraphs).push({ context: words.join(' '), qas });
  }

  const write = (name, value) => {
    writeFileSync(join(folder, name), JSON.stringify(value));
    return join(folder, name);
  };
  return {
    datasets: DOMAINS.map((title, index) =>
      write(`${title}.json`, { version: '1.1', data: [{ title, paragraphs: paragraphs[index] }] }),
    ),
    predictions: predictions.map((answers, run) => write(`run${run}.json`, answers)),
  };
}
