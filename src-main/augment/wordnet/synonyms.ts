import type { Synonyms } from '../replace.ts';
import { carriesMeaning, isContentWord } from '../vocabulary.ts';
import { isCompound, sensesOf, synsetOf, type Sense } from './dictionary.ts';
import { inflect, looksPlural } from './inflect.ts';
import { readingsOf, readInContext, type Reading } from './reading.ts';

/** A sense counts as common when it has this share of the uses of the word's most common one. */
const COMMON = 0.5;

const known = new Map<string, string[]>();

/** Synonyms in the word's common senses, with its part of speech and inflection. */
export const wordnetSynonyms: Synonyms = (word, source, index) => {
  if (!readingsOf(word).some((reading) => lemmaSynonyms(reading).length > 0)) return [];
  const [before, after] = [source.beside(index, -1), source.beside(index, 1)];
  const reading = readInContext(before, word, after);
  if (!reading) return [];
  const synonyms = inflectedSynonyms(reading).filter((synonym) => synonym !== word && suitsArticle(before, synonym));
  return synonyms.length > 0 && !isInCompound(before, word, reading.lemma, after) ? synonyms : [];
};

function remember(key: string, find: () => string[]): string[] {
  let synonyms = known.get(key);
  if (!synonyms) known.set(key, (synonyms = find()));
  return synonyms;
}

function inflectedSynonyms(reading: Reading): string[] {
  const { lemma, part, forms } = reading;
  return remember(`${lemma} ${forms}`, () =>
    lemmaSynonyms(reading).flatMap((synonym) => {
      // Where the context leaves the form open, the synonym must be right for each.
      const [first, ...others] = forms.map((form) => inflect(synonym, form));
      const isUncountable = part === 'noun' && forms[0] === 'plural' && first === synonym;
      return others.every((other) => other === first) && !isUncountable && !carriesMeaning(first) ? [first] : [];
    }),
  );
}

function lemmaSynonyms({ lemma, part, senses }: Reading): string[] {
  return remember(`${part}:${lemma}`, () => {
    const synonyms = commonSenses(senses).flatMap((sense) => {
      const { words, hasUsageLabel } = synsetOf(sense);
      // The index is in lower case, so "turkey" leads to the country too.
      if (hasUsageLabel || !words.some((word) => word.replace(/\(.*/, '') === lemma)) return [];
      return words.filter((word) => word !== lemma && canStandFor(word, lemma, sense));
    });
    return [...new Set(synonyms)];
  });
}

function commonSenses(senses: Sense[]): Sense[] {
  const most = Math.max(...senses.map(({ uses }) => uses));
  if (most === 0) return senses.length <= 2 ? senses.filter(({ rank }) => rank === 1) : [];
  return senses.filter(({ uses }) => uses >= COMMON * most).sort((a, b) => a.rank - b.rank);
}

/** A reader must take the synonym in this sense, so it has to be among the synonym's own common ones. */
function canStandFor(synonym: string, lemma: string, { part, synset }: Sense): boolean {
  if (!isContentWord(synonym) || synonym.length < 3) return false;
  const isClipped = synonym.length <= 4 && lemma.length > synonym.length + 1 && lemma.startsWith(synonym);
  if (isClipped || (part === 'verb' && synonym.includes('-'))) return false;
  if (part === 'noun' && looksPlural(synonym) !== looksPlural(lemma)) return false;
  if (part === 'adj' && degreeOf(synonym) !== degreeOf(lemma)) return false;
  const all = sensesOf(synonym);
  const senses = all.filter((sense) => sense.part === part);
  const own = senses.find((sense) => sense.synset === synset);
  if (!own) return false;
  const uses = all.reduce((total, sense) => total + sense.uses, 0);
  return own.uses > 0 ? own.rank <= 2 || own.uses >= 0.15 * uses : uses === 0 && all.length === 1;
}

const IRREGULAR_DEGREES: Record<string, string> = { better: 'er', worse: 'er', best: 'est', worst: 'est' };

/** WordNet lists "larger" as an adjective of its own, beside words that are no comparatives. */
function degreeOf(adjective: string): string {
  if (Object.hasOwn(IRREGULAR_DEGREES, adjective)) return IRREGULAR_DEGREES[adjective];
  const [, root, ending] = /^(.{3,})(er|est)$/.exec(adjective) ?? [];
  if (!root) return '';
  const plain = [root, `${root}e`, root.slice(0, -1), root.replace(/i$/, 'y')];
  return plain.some((word) => sensesOf(word).some(({ part }) => part === 'adj')) ? ending : '';
}

function suitsArticle(before: string, word: string): boolean {
  if (before !== 'a' && before !== 'an') return true;
  const startsWithVowelSound =
    /^(?!eu|ewe|onc?e|uni(?![nmd])|unanim|u[bcfgklrstv][aeiou])[aeiou]|^(?:hour|honest|hono|heir)/.test(word);
  return startsWithVowelSound === (before === 'an');
}

function isInCompound(before: string, word: string, lemma: string, after: string): boolean {
  return [...new Set([word, lemma])].some(
    (form) => (before !== '' && isCompound(before, form)) || (after !== '' && isCompound(form, after)),
  );
}
