import { byStart } from './edits.ts';
import type { Synonyms } from './replace.ts';
import { contentWord, draw, editableWord, pick, wordsWanted, type Change, type Task } from './technique.ts';
import { isSpaceAt } from './text.ts';

/** Puts synonyms of random words at random places, as in EDA (Wei and Zou, 2019). */
export function insertSynonyms(task: Task, synonymsOf: Synonyms): Change {
  const { source, random } = task;
  const { words } = source;
  const wanted = wordsWanted(task);
  const choices = draw(words.length, wanted, random, (i) => {
    const word = contentWord(task, i);
    const synonyms = word ? synonymsOf(source.slice(word), source, i) : [];
    return synonyms.length > 0 ? synonyms : undefined;
  });
  const places = draw(words.length, choices.length > 0 ? wanted : 0, random, (i) =>
    isPlace(task, i) ? words[i].start : undefined,
  );
  const edits = places.map((start, i) => ({
    start,
    end: start,
    text: `${pick(choices[i % choices.length], random)} `,
  }));
  return { edits: edits.sort(byStart), units: words.length, changed: edits.length };
}

/** Before a word that may be edited, but not at a sentence's start or inside a name. */
function isPlace(task: Task, index: number): boolean {
  const { source } = task;
  const word = source.words[index];
  if (!isSpaceAt(source.text, word.start - 1) || !editableWord(task, index) || index === 0) return false;
  if (!/^\P{L}*\p{Lu}/u.test(source.slice(word))) return true;
  return source.beside(index, -1) !== '' && /^\p{Ll}/u.test(source.slice(source.words[index - 1]));
}
