import type { Technique } from '../contract/recipe.ts';
import { backTranslationEditor, type RoundTrip } from './back-translate.ts';
import { deleteWords } from './delete.ts';
import { gloveEditor, type FindNeighbours } from './glove.ts';
import { insertSynonyms } from './insert.ts';
import { replaceWords } from './replace.ts';
import { swapSentences } from './sentence-swap.ts';
import { swapWords } from './swap.ts';
import type { Editor } from './technique.ts';
import { wordnetSynonyms } from './wordnet/synonyms.ts';

/** What two of the techniques ask of models, which run in another process. */
export interface Lookups {
  findNeighbours: FindNeighbours;
  roundTrip: RoundTrip;
}

export function editorsOf({ findNeighbours, roundTrip }: Lookups): Record<Technique, Editor> {
  return {
    delete: (tasks) => tasks.map(deleteWords),
    swap: (tasks) => tasks.map(swapWords),
    'sentence-swap': (tasks) => tasks.map(swapSentences),
    insert: (tasks) => tasks.map((task) => insertSynonyms(task, wordnetSynonyms)),
    wordnet: (tasks) => tasks.map((task) => replaceWords(task, wordnetSynonyms)),
    glove: gloveEditor(findNeighbours),
    'back-translate': backTranslationEditor(roundTrip),
  };
}
