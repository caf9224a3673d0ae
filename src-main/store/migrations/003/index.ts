import { answerChanges } from './answers.ts';
import { documentChanges } from './documents.ts';
import { languageChanges } from './languages.ts';
import { metadataChanges } from './metadata.ts';

export const format3 = [documentChanges, metadataChanges, languageChanges, answerChanges].join('\n');
