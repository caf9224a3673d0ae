/** Sampling and combining: which variants of which questions are drawn, and which of them are kept. */
import { hash } from 'node:crypto';
import type { Edits, TechniqueTally } from '../contract/augment.ts';
import type { Recipe, Technique } from '../contract/recipe.ts';
import { seededRandom } from '../domain/random.ts';
import type { Passage, Question, Scoring } from '../domain/types.ts';
import { editorsOf, type Lookups } from './editors.ts';
import { applyEdits } from './edits.ts';
import { passesFilter, type Answer } from './filter.ts';
import { Rules } from './rules.ts';
import { KeyWords } from './spared.ts';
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
  /** The rules by which the filter compares answers. SQuAD's unless given. */
  scoring?: Scoring;
}

/** Lets other work run during a long stretch. */
export interface Pause {
  isOver: boolean;
  next(): Promise<void>;
}

/** Text that is edited between two chances to pause. Each request for neighbours reads all the vectors. */
const charactersAtOnce = (technique: Technique): number => (technique === 'glove' ? 500_000 : 100_000);

/** A passage, with what all its draws share. */
interface Source {
  passage: Passage;
  split: SplitText;
  asked: Set<string>;
  /** Digests of the variants that were made. */
  seen: Set<string>;
}

/** One variant to be made. A part that sampling left out has no task. */
interface Draw {
  source: Source;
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
  readonly #rules: Rules;
  readonly #answer: Answer | undefined;
  readonly #sampling: Sampling;
  readonly #pause: Pause | undefined;

  constructor(recipe: Recipe, lookups: Lookups, sampling: Sampling = {}, pause?: Pause) {
    this.#recipe = recipe;
    this.#editors = editorsOf(lookups);
    this.#rules = new Rules(recipe);
    this.#answer = lookups.answer;
    this.#sampling = sampling;
    this.#pause = pause;
    this.tallies = recipe.techniques.map((technique) => ({
      technique,
      drawn: 0,
      unchanged: 0,
      duplicates: 0,
      filtered: 0,
      variants: 0,
      question: { units: 0, changed: 0 },
      passage: { units: 0, changed: 0 },
      answerSentences: { drawn: 0, paraphrased: 0 },
    }));
  }

  /** Gives the variants of each passage's questions. */
  async augment(passages: Passage[]): Promise<Variant[][]> {
    const variants: Variant[][] = [];
    for await (const [, variant] of this.stream(passages)) {
      if (variant) variants.at(-1)!.push(variant);
      else variants.push([]);
    }
    return variants;
  }

  /** Gives each passage by itself, and then with each of its variants. Those of the first are not held in memory. */
  async *stream(passages: Passage[]): AsyncGenerator<[Passage, Variant?]> {
    if (passages.length === 0) return;
    const sources = passages.map((passage): Source => ({
      passage,
      split: new SplitText(passage.text, this.#recipe.words),
      asked: new Set(passage.questions.map(({ text }) => text)),
      seen: new Set(),
    }));
    const held = new Map(sources.slice(1).map((source): [Source, Variant[]] => [source, []]));
    yield [passages[0]];
    for (const tally of this.tallies) {
      const all = sources.values().flatMap((source) => this.#draws(tally.technique, source));
      for (const draws of inChunks(all, charactersAtOnce(tally.technique))) {
        const tasks = draws
          .flatMap(({ question, passage }) => [question, passage])
          .filter((task) => task !== undefined);
        const changes = (await this.#editors[tally.technique](tasks)).values();
        const made = draws.flatMap((draw) => {
          const variant = this.#make(tally, draw, {
            question: draw.question ? record(tally, 'question', changes.next().value!) : [],
            passage: draw.passage ? record(tally, 'passage', changes.next().value!) : [],
          });
          return variant ? { variant, source: draw.source, originalPassage: draw.source.passage.text } : [];
        });
        const passes = this.#answer && (await passesFilter(made, this.#answer, this.#sampling.scoring ?? 'squad1'));
        for (const [index, { variant, source }] of made.entries()) {
          if (passes?.[index] === false) {
            tally.filtered++;
            continue;
          }
          tally.variants++;
          if (source === sources[0]) yield [passages[0], variant];
          else held.get(source)!.push(variant);
        }
        if (this.#pause?.isOver) await this.#pause.next();
      }
    }
    for (const [{ passage }, variants] of held) {
      yield [passage];
      for (const variant of variants) yield [passage, variant];
    }
  }

  /** Nothing when the edits give no new question. */
  #make(tally: TechniqueTally, { source, original }: Draw, edits: Edits): Variant | undefined {
    const { technique } = tally;
    const { text } = applyEdits(original.text, edits.question, []);
    const passage = applyEdits(source.passage.text, edits.passage, original.spans);
    const keepsPassage = passage.text === source.passage.text;
    tally.drawn++;
    if (text === original.text && keepsPassage) {
      tally.unchanged++;
      return undefined;
    }
    const content = digest(text, passage.text);
    const key = `${original.key}~${technique}-${content.slice(0, 8)}`;
    const isOtherOriginal = keepsPassage && source.asked.has(text);
    if (isOtherOriginal || source.seen.has(content) || this.#sampling.isTaken?.(key)) {
      tally.duplicates++;
      return undefined;
    }
    source.seen.add(content);
    const { state, answers, meta } = original;
    const question = { key, text, state, answers, spans: passage.spans, original: original.key, ...(meta && { meta }) };
    return { technique, edits, original, question, passage: passage.text };
  }

  *#draws(technique: Technique, source: Source): Generator<Draw> {
    const recipe = this.#recipe;
    const { weigh } = this.#sampling;
    const { passage } = source;
    for (const original of passage.questions.filter(canAugment)) {
      const seed = [recipe.seed, original.key, technique];
      const repeats = weigh
        ? roundAtRandom(recipe.repeats * weigh(passage, original), seededRandom(...seed))
        : recipe.repeats;
      const question = new SplitText(original.text, recipe.words);
      const keyWords = new KeyWords(original.text);
      for (let repeat = 0; repeat < repeats; repeat++) {
        const taskFor = (part: 'question' | 'passage'): Task | undefined => {
          const isQuestion = part === 'question';
          if (recipe.target !== 'both' && recipe.target !== part) return undefined;
          if (isQuestion && technique === 'sentence-swap') return undefined;
          const random = seededRandom(...seed, repeat, part);
          if (random() >= recipe.sample) return undefined;
          return {
            source: isQuestion ? question : source.split,
            spans: isQuestion ? [] : original.spans,
            isQuestion,
            random,
            recipe,
            rules: this.#rules,
            keyWords,
          };
        };
        const draw = { source, original, question: taskFor('question'), passage: taskFor('passage') };
        if (draw.question || draw.passage) yield draw;
      }
    }
  }
}

function* inChunks(draws: Iterable<Draw>, mostCharacters: number): Generator<Draw[]> {
  let chunk: Draw[] = [];
  let characters = 0;
  for (const draw of draws) {
    chunk.push(draw);
    characters += draw.source.passage.text.length + draw.original.text.length;
    if (characters < mostCharacters) continue;
    yield chunk;
    chunk = [];
    characters = 0;
  }
  if (chunk.length > 0) yield chunk;
}

const digest = (question: string, passage: string): string => hash('sha1', `${question}\0${passage}`);

function record(tally: TechniqueTally, part: keyof Edits, change: Change): Change['edits'] {
  tally[part].units += change.units;
  tally[part].changed += change.changed;
  tally.answerSentences.drawn += change.answerSentences?.drawn ?? 0;
  tally.answerSentences.paraphrased += change.answerSentences?.paraphrased ?? 0;
  return change.edits;
}
