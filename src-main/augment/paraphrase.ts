import { countShared } from '../domain/metrics.ts';
import { isFigure, isNegation, isNumberWord, partsOf, QUESTION_WORDS } from './vocabulary.ts';

/** A paraphrase much shorter or longer than its sentence has dropped a clause or run on. */
const LENGTH_RATIO = { least: 0.7, most: 1.5 };

/** As in "€2", "5%", "km²", "C#" and "α rays". A backtick is a quotation mark. */
const SYMBOL = /(?!`)[\p{S}\p{No}%‰#&@§]|(?!\p{sc=Latin})\p{L}/gu;

/** Question words that can stand for each other. */
const SAME_QUESTION: Record<string, string> = { which: 'what', whom: 'who' };

/** Whether a round trip changed the wording of a sentence, and nothing that it must keep. */
export function isFaithful(
  sentence: string,
  paraphrase: string,
  { isQuestion, protect }: { isQuestion: boolean; protect: boolean },
): boolean {
  const before = partsOf(sentence);
  const after = partsOf(paraphrase);
  if (before.join() === after.join()) return false;
  const ratio = paraphrase.length / sentence.length;
  if (ratio < LENGTH_RATIO.least || ratio > LENGTH_RATIO.most) return false;
  // Letters that the sentence did not have are left over from the pivot language.
  if (paraphrase.match(/[^\P{L}a-zA-Z]/gu)?.some((letter) => !sentence.includes(letter))) return false;
  if (losesSymbol(sentence, paraphrase)) return false;
  if (!protect) return true;

  const names = sentence.match(/(?<=\s\P{L}?)\p{Lu}\p{L}+/gu) ?? [];
  const keepsNames = names.flatMap(partsOf).every((name) => after.includes(name));
  const keepsBlank = sentence.includes('_') === paraphrase.includes('_');
  return keepsNames && keepsBlank && meaningOf(before, isQuestion) === meaningOf(after, isQuestion);
}

function losesSymbol(sentence: string, paraphrase: string): boolean {
  const [before, after] = [sentence, paraphrase].map((text): string[] => text.match(SYMBOL) ?? []);
  return countShared(after, before) < before.length;
}

function meaningOf(parts: string[], isQuestion: boolean): string {
  const kept = parts.flatMap((part) => {
    if (isNegation(part)) return 'not';
    if (isFigure(part) || isNumberWord(part)) return part;
    return isQuestion && QUESTION_WORDS.has(part) ? (SAME_QUESTION[part] ?? part) : [];
  });
  return kept.sort().join();
}
