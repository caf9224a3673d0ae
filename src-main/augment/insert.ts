import { byStart } from '../domain/spans.ts';
import { drawSynonyms, type Synonyms } from './replace.ts';
import { draw, editableWord, pick, wordsWanted, type Change, type Task } from './technique.ts';
import { isSpaceAt } from './text.ts';

/** Puts synonyms of random words at random places, as in EDA (Wei and Zou, 2019). */
export function insertSynonyms(task: Task, sources: Synonyms[]): Change {
  const { source, random } = task;
  const wanted = wordsWanted(task);
  // A word may be used again, so a less sure source is asked only when the one before it has nothing.
  const drawn = sources.values().map((synonymsOf) => drawSynonyms(task, wanted, [synonymsOf]));
  const choices = drawn.find((words) => words.length > 0)?.map(({ synonyms }) => synonyms) ?? [];
  const places = draw(source.wordCount, choices.length > 0 ? wanted : 0, random, (i) =>
    isPlace(task, i) ? i : undefined,
  );
  const edits = places.flatMap((place, i) => {
    const { start } = source.word(place);
    const neighbours = [source.beside(place, -1), source.beside(place - 1, 1)];
    const words = choices[i % choices.length].filter((word) => !neighbours.includes(word));
    return words.length > 0 ? { start, end: start, text: `${pick(words, random)} ` } : [];
  });
  return { edits: edits.sort(byStart), units: source.wordCount, changed: edits.length };
}

/** Before a word that may be edited, but not at a sentence's start, inside a name or after "a" or "an". */
function isPlace(task: Task, index: number): boolean {
  const { source } = task;
  const word = source.word(index);
  if (!isSpaceAt(source.text, word.start - 1) || !editableWord(task, index) || index === 0) return false;
  const before = source.beside(index, -1);
  if (before === 'a' || before === 'an') return false;
  const isCapitalised = /^\P{L}*\p{Lu}/u.test(source.slice(word));
  return !isCapitalised || (before !== '' && /^\p{Ll}/u.test(source.slice(source.word(index - 1))));
}
