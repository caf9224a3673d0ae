import { z } from 'zod';
import { filePath, itemName } from './define.ts';

export const technique = z.enum(['delete', 'swap', 'sentence-swap', 'insert', 'wordnet', 'glove', 'back-translate']);
export type Technique = z.infer<typeof technique>;

export const TECHNIQUE_LABELS: Record<Technique, string> = {
  delete: 'Word deletion',
  swap: 'Word swap',
  'sentence-swap': 'Sentence swap',
  insert: 'Synonym insertion',
  wordnet: 'WordNet synonyms',
  glove: 'GloVe neighbours',
  'back-translate': 'Back-translation',
};

/** The languages whose OPUS-MT models are known by name. */
export const PIVOTS = { de: 'German', ru: 'Russian', zh: 'Chinese' };
const MAX_REPEATS = 50;

const share = z.number().gt(0).max(1);

/** The settings one by one, for a sweep over any of them. `recipe` also checks that they fit together. */
export const recipeSettings = z.strictObject({
  techniques: z
    .array(technique)
    .min(1, 'Choose at least one technique')
    .refine((list) => new Set(list).size === list.length, 'A technique is named twice; use repeats for that')
    .default(['wordnet'])
    .describe('Each is applied to the original.'),
  rate: share.default(0.05).describe('Expected edits per word, or per sentence for sentence-swap.'),
  sample: share.default(1).describe('The chance that the new question is used, and that the new passage is.'),
  repeats: z.int().min(1).max(MAX_REPEATS).default(1).describe('Variants drawn per question and technique.'),
  seed: z.int().default(42),
  target: z.enum(['both', 'question', 'passage']).default('both'),
  words: z
    .enum(['whitespace', 'alphanumeric'])
    .default('whitespace')
    .describe('A word is a run between white space, or a run of letters and digits.'),
  protect: z.boolean().default(true).describe('Leave question words, negations and numbers alone.'),
  weight: z
    .enum(['uniform', 'f1', 'passage-length', 'answer-length'])
    .default('uniform')
    .describe('Draw more variants of questions with a low F1 in weightRun, a long passage or a long answer.'),
  weightRun: itemName.optional().describe('The name of the run whose F1 gives the weights.'),
  vectors: filePath.optional().describe('A GloVe or word2vec text file. Without it, GloVe 6B in 200 dimensions.'),
  pivot: z
    .string()
    .regex(/^[a-z]{2,3}$/, 'A pivot is a language code such as de, ru or zh')
    .default('de'),
  translators: z
    .array(filePath)
    .length(2, 'Name two translation models: from English, and back')
    .optional()
    .describe('Hub names or folders of the ONNX models from English and back. Without them, OPUS-MT.'),
  translateShare: share.default(1).describe('The share of sentences that back-translate paraphrases.'),
});

export const recipe = recipeSettings.superRefine(
  ({ techniques, target, weight, weightRun, pivot, translators }, check) => {
    const refuse = (field: string, message: string): void => check.addIssue({ code: 'custom', path: [field], message });
    if (target === 'question' && techniques.includes('sentence-swap')) {
      refuse('target', 'Sentence swap changes passages only');
    }
    if (weight === 'f1' && !weightRun) refuse('weightRun', 'Weighting by F1 needs a run on these questions');
    if (!translators && !Object.hasOwn(PIVOTS, pivot)) {
      refuse('pivot', 'For a pivot other than de, ru or zh, name its two translation models');
    }
  },
);

/** How to augment a dataset. The same recipe on the same dataset gives the same result. */
export type Recipe = z.output<typeof recipe>;
