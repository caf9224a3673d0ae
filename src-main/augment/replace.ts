import type { Edit } from '../contract/augment.ts';
import { byStart } from './edits.ts';
import { contentWord, draw, pick, wordsWanted, type Change, type Task } from './technique.ts';
import type { SplitText } from './text.ts';

/** The words that could stand for `word`, the `index`th of its text. */
export type Synonyms = (word: string, source: SplitText, index: number) => string[];

/** Replaces words by synonyms, and leaves the punctuation around them. */
export function replaceWords(task: Task, synonymsOf: Synonyms): Change {
  const { source, random } = task;
  const edits = draw(source.words.length, wordsWanted(task), random, (i): Edit | undefined => {
    const word = contentWord(task, i);
    if (!word) return undefined;
    const synonyms = synonymsOf(source.slice(word), source, i);
    return synonyms.length > 0 ? { ...word, text: pick(synonyms, random) } : undefined;
  });
  return { edits: edits.sort(byStart), units: source.words.length, changed: edits.length };
}
