/** Sampling and combining: which variants of which questions are drawn, and which of them are kept. */
import { hash } from 'node:crypto';
import type { Edits, TechniqueTally } from '../contract/augment.ts';
import type { Recipe, Technique } from '../contract/recipe.ts';
import { seededRandom } from '../domain/random.ts';
import type { Passage, Question } from '../domain/types.ts';
import { editorsOf, type Lookups } from './editors.ts';
import { applyEdits } from './edits.ts';
import { roundAtRandom, type Change, type Editor, type Task } from './technique.ts';
import { SplitText } from './text.ts';

export interface Variant {
  technique: Technique;
  edits: Edits;
  original: Question;
  question: Question;
  passage: string;
}

export interface Sampling {
  /** How many times the usual number of variants a question gets. */
  weigh?: (passage: Passage, question: Question) => number;
  /** Whether the source has a key already, as it can when it was augmented before. */
  isTaken?: (key: string) => boolean;
}

/** One variant to be made. A part that sampling left out has no task. */
interface Draw {
  passageIndex: number;
  original: Question;
  question?: Task;
  passage?: Task;
}

/** The answer of a flagged question is at no known place, so no edit can be kept off it. */
export const canAugment = ({ state, spans }: Question): boolean => state !== 'answered' || spans.length > 0;

/** A variant depends on the recipe and its original alone: not on batches, other questions or the dataset's name. */
export class Augmenter {
  readonly tallies: TechniqueTally[];
  readonly #recipe: Recipe;
  readonly #editors: Record<Technique, Editor>;
  readonly #sampling: Sampling;

  constructor(recipe: Recipe, lookups: Lookups, sampling: Sampling = {}) {
    this.#recipe = recipe;
    this.#editors = editorsOf(lookups);
    this.#sampling = sampling;
    this.tallies = recipe.techniques.map((technique) => ({
      technique,
      drawn: 0,
      unchanged: 0,
      duplicates: 0,
      variants: 0,
      question: { units: 0, changed: 0 },
      passage: { units: 0, changed: 0 },
      answerSentences: { drawn: 0, paraphrased: 0 },
    }));
  }

  /** Gives the variants of each passage's questions. */
  async augment(passages: Passage[]): Promise<Variant[][]> {
    const sources = passages.map(({ text }) => new SplitText(text, this.#recipe.words));
    const variants = passages.map((): Variant[] => []);
    const seen = passages.map(() => new Set<string>());

    for (const tally of this.tallies) {
      const { technique } = tally;
      const draws = passages.flatMap((passage, i) => this.#draws(technique, passage, sources[i], i));
      const tasks = draws.flatMap(({ question, passage }) => [question, passage]).filter((task) => task !== undefined);
      const changes = (await this.#editors[technique](tasks)).values();

      for (const { passageIndex, original, ...parts } of draws) {
        const edits = {
          question: parts.question ? record(tally, 'question', changes.next().value!) : [],
          passage: parts.passage ? record(tally, 'passage', changes.next().value!) : [],
        };
        const source = passages[passageIndex].text;
        const { text } = applyEdits(original.text, edits.question, []);
        const passage = applyEdits(source, edits.passage, original.spans);
        tally.drawn++;
        if (text === original.text && passage.text === source) {
          tally.unchanged++;
          continue;
        }
        const content = digest(text, passage.text);
        const key = `${original.key}~${technique}-${content.slice(0, 8)}`;
        const isOtherOriginal =
          passage.text === source && passages[passageIndex].questions.some((q) => q.text === text);
        if (isOtherOriginal || seen[passageIndex].has(content) || this.#sampling.isTaken?.(key)) {
          tally.duplicates++;
          continue;
        }
        seen[passageIndex].add(content);
        tally.variants++;
        const { state, answers } = original;
        const question = { key, text, state, answers, spans: passage.spans, original: original.key };
        variants[passageIndex].push({ technique, edits, original, question, passage: passage.text });
      }
    }
    return variants;
  }

  #draws(technique: Technique, passage: Passage, source: SplitText, passageIndex: number): Draw[] {
    const recipe = this.#recipe;
    const { weigh } = this.#sampling;
    const draws: Draw[] = [];
    for (const original of passage.questions.filter(canAugment)) {
      const seed = [recipe.seed, original.key, technique];
      const repeats = weigh
        ? roundAtRandom(recipe.repeats * weigh(passage, original), seededRandom(...seed))
        : recipe.repeats;
      const question = new SplitText(original.text, recipe.words);
      for (let repeat = 0; repeat < repeats; repeat++) {
        const taskFor = (part: 'question' | 'passage'): Task | undefined => {
          const isQuestion = part === 'question';
          if (recipe.target !== 'both' && recipe.target !== part) return undefined;
          if (isQuestion && technique === 'sentence-swap') return undefined;
          const random = seededRandom(...seed, repeat, part);
          if (random() >= recipe.sample) return undefined;
          return {
            source: isQuestion ? question : source,
            spans: isQuestion ? [] : original.spans,
            isQuestion,
            random,
            recipe,
          };
        };
        const draw = { passageIndex, original, question: taskFor('question'), passage: taskFor('passage') };
        if (draw.question || draw.passage) draws.push(draw);
      }
    }
    return draws;
  }
}

const digest = (question: string, passage: string): string => hash('sha1', `${question}\0${passage}`);

function record(tally: TechniqueTally, part: keyof Edits, change: Change): Change['edits'] {
  tally[part].units += change.units;
  tally[part].changed += change.changed;
  tally.answerSentences.drawn += change.answerSentences?.drawn ?? 0;
  tally.answerSentences.paraphrased += change.answerSentences?.paraphrased ?? 0;
  return change.edits;
}
