/**
 * Tells a word's part of speech and inflection from WordNet's usage counts and the words beside it. Only a few
 * words of a text are replaced, so it can afford to give no answer where it is unsure.
 */
import { remember } from '../../domain/remember.ts';
import { sum } from '../../domain/sum.ts';
import { isNumberWord, STOP_WORDS, wordSet } from '../vocabulary.ts';
import { sensesOf, type PartOfSpeech, type Sense } from './dictionary.ts';
import { FORMS, guessLemmas, inflect, type Form } from './inflect.ts';

/** A lemma as one part of speech. */
export interface Entry {
  lemma: string;
  part: PartOfSpeech;
  senses: Sense[];
  uses: number;
}

export interface Reading {
  entry: Entry;
  /** Several where the spelling is the same, as for "walked". */
  forms: Form[];
}

type Weights = Partial<Record<Form, number>>;

/** The share of the evidence that one reading needs. */
const SURE = 0.8;
/** A form with less of its reading's evidence than this is ruled out. */
const UNLIKELY = 0.08;

/** Roughly how a lemma's uses divide among its forms. */
const SHARE: Record<Form, number> = {
  singular: 0.75,
  plural: 0.25,
  infinitive: 0.25,
  third: 0.1,
  gerund: 0.15,
  past: 0.25,
  participle: 0.25,
  adj: 1,
  adv: 1,
};

const nouns = (weight: number): Weights => ({ singular: weight, plural: weight });
const finite = (weight: number): Weights => ({ infinitive: weight, third: weight, past: weight });
const verbs = (weight: number): Weights => ({ ...finite(weight), gerund: weight, participle: weight });
const IN_NOUN_PHRASE: Weights = { ...finite(0), gerund: 0.05, participle: 0.05, adv: 0.3 };

const BE = 'am is are was were be been being';
const MODALS = "can could may might must shall should will would cannot don't doesn't didn't can't won't couldn't";

function rules(...entries: [words: string, weights: Weights][]): Map<string, Weights> {
  return new Map(entries.flatMap(([words, weights]) => [...wordSet(words)].map((word) => [word, weights] as const)));
}

/** How much likelier each form is after a word, and before one. */
const AFTER = rules(
  [
    'the a an my your his its our their whose every each another any no some these those many several such',
    IN_NOUN_PHRASE,
  ],
  [
    'of in on at by for from with without into about between during through under over against among',
    { ...finite(0), participle: 0.05, adv: 0.2 },
  ],
  ['to', { infinitive: 4, third: 0, past: 0, participle: 0.05, gerund: 0.3, adj: 0.4, ...nouns(0.4) }],
  [MODALS, { ...verbs(0), infinitive: 5, adj: 0.02, ...nouns(0.05) }],
  ['do does did', { ...verbs(0.02), infinitive: 0.1 }],
  ['i you we they who', { gerund: 0.05, participle: 0.02, adj: 0.02, ...nouns(0.01) }],
  ['he she', { infinitive: 0.2, gerund: 0.05, participle: 0.02, adj: 0.02, ...nouns(0.01) }],
  [BE, { ...finite(0), ...nouns(0.3) }],
  ['has have had having', { ...finite(0), participle: 3, gerund: 0.1 }],
  ['very too so more most', { ...verbs(0.1), ...nouns(0.3) }],
  ['what which', { infinitive: 0.05 }],
);
const BEFORE = rules(
  ['the a an my your his its our their me him us them', { ...verbs(4), adj: 0.05, ...nouns(0.4) }],
  ['of', { ...verbs(0.1), adj: 0.1, adv: 0.1, ...nouns(2) }],
  [`${BE} ${MODALS} has have had do does did`, { ...verbs(0.1), adj: 0.1, ...nouns(2) }],
  ['by', { past: 0.05, participle: 3 }],
);
const AFTER_ADJECTIVE: Weights = { ...verbs(0.05), adv: 0.3 };

const entriesOf = remember((lemma: string): Entry[] => {
  const entries: Entry[] = [];
  for (const sense of sensesOf(lemma)) {
    let entry = entries.find(({ part }) => part === sense.part);
    if (!entry) entries.push((entry = { lemma, part: sense.part, senses: [], uses: 0 }));
    entry.senses.push(sense);
    entry.uses += sense.uses;
  }
  return entries;
});

/** Every way to read a word out of context. */
export const readingsOf = remember((word: string): Reading[] => {
  const readings: Reading[] = [];
  for (const lemma of guessLemmas(word)) {
    for (const entry of entriesOf(lemma)) {
      const forms = FORMS[entry.part].filter(
        (form) => (form !== 'plural' || lemma !== word) && inflect(lemma, form) === word,
      );
      if (forms.length > 0) readings.push({ entry, forms });
    }
  }
  return readings;
});

function choose(word: string, clues: (Weights | undefined)[]): Reading | undefined {
  const readings = readingsOf(word);
  const evidence = readings.map(({ entry, forms }) => {
    const uses = 1 + entry.uses;
    return forms.map((form) => clues.reduce((weight, clue) => weight * (clue?.[form] ?? 1), uses * SHARE[form]));
  });
  const totals = evidence.map(sum);
  const best = totals.findIndex((total) => total > SURE * sum(totals));
  if (best < 0) return undefined;
  return {
    ...readings[best],
    forms: readings[best].forms.filter((_, i) => evidence[best][i] > UNLIKELY * totals[best]),
  };
}

export interface Context {
  /** The neighbouring words in lower case, or empty. */
  before: string;
  after: string;
  /** As for "win" in "What did the team win?". */
  awaitsInfinitive: boolean;
}

export function readInContext(word: string, { before, after, awaitsInfinitive }: Context): Reading | undefined {
  const clue = AFTER.get(before) ?? clueFromContentWord(before, awaitsInfinitive);
  return choose(word, [
    clue,
    BEFORE.get(after),
    awaitsInfinitive ? { infinitive: 4, past: 0.1, third: 0.1 } : undefined,
  ]);
}

const readAlone = remember((word: string) => choose(word, []) ?? null);

function clueFromContentWord(before: string, awaitsInfinitive: boolean): Weights | undefined {
  if (/['’]s$/.test(before))
    return /^(?:it|he|she|that|there|what|who|let)\W/.test(before) ? undefined : IN_NOUN_PHRASE;
  if (/^\d{1,3}$/.test(before) || isNumberWord(before)) return AFTER_ADJECTIVE;
  if (before === '' || STOP_WORDS.has(before)) return undefined;
  const reading = readAlone(before);
  if (reading?.entry.part === 'adj') return AFTER_ADJECTIVE;
  // After "city", "plan" is seldom a verb: that would be "plans".
  return reading?.forms[0] === 'singular' && !awaitsInfinitive ? { infinitive: 0.15 } : undefined;
}
