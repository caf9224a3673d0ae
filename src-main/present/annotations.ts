import type { AnnotationImport } from '../contract/annotations.ts';
import { plural } from './wording.ts';

/** What an import did and what it left out, a sentence each. */
export function describeImport({
  questions,
  changed,
  replaced,
  unknownQuestions,
  unknownRuns,
}: AnnotationImport): string[] {
  const some = (names: string[]): string => names.slice(0, 5).join(', ') + (names.length > 5 ? ', …' : '');
  return [
    `Read the annotations of ${plural(questions, 'question')}, and made ${plural(changed, 'change')}.`,
    replaced > 0 && `The file replaced ${plural(replaced, 'gold correction')}; undo brings back what was there.`,
    unknownQuestions.length > 0 &&
      `Left out ${plural(unknownQuestions.length, 'question')} that the dataset lacks, or has with other text: ${some(unknownQuestions)}.`,
    unknownRuns.length > 0 &&
      `Left out the tags and notes of ${plural(unknownRuns.length, 'run')} that the dataset lacks: ${some(unknownRuns)}. Import this file again once it has them.`,
  ].filter((line) => line !== false);
}
