/** Models of the hub that are good to start from. Their facts are kept here, so that showing them contacts no server. */
import { z } from 'zod';
import { noInput, returning, rowId } from './define.ts';
import { trainingSettings } from './model-settings.ts';
import { DEFAULT_MODEL, modelRef, type ModelShape } from './models.ts';

export interface Start {
  name: string;
  /** Why one would choose it. */
  summary: string;
  licence: string;
  languages: string;
  /** Null for a model without a question-answering head. SQuAD 2.0 teaches a model to abstain. */
  tunedOn: 'SQuAD 1.1' | 'SQuAD 2.0' | null;
  downloadBytes: number;
  /** What its config.json says of its sizes, where they are not transformers' defaults. */
  config: Record<string, unknown>;
}

const CC_BY = 'CC BY 4.0';
const APACHE = 'Apache 2.0';
const ENGLISH_SQUAD_2 = { licence: CC_BY, languages: 'English', tunedOn: 'SQuAD 2.0' } as const;

const LARGE = { num_hidden_layers: 24, hidden_size: 1024, num_attention_heads: 16, intermediate_size: 4096 };
const ROBERTA = { model_type: 'roberta', vocab_size: 50_265, max_position_embeddings: 514, type_vocab_size: 1 };
const DEBERTA_V3 = {
  model_type: 'deberta-v2',
  relative_attention: true,
  position_buckets: 256,
  norm_rel_ebd: 'layer_norm',
  share_att_key: true,
  pos_att_type: ['p2c', 'c2p'],
  position_biased_input: false,
};

export const STARTS: readonly Start[] = [
  {
    name: 'deepset/minilm-uncased-squad2',
    summary: 'The smallest and quickest',
    ...ENGLISH_SQUAD_2,
    downloadBytes: 133e6,
    config: { model_type: 'bert', hidden_size: 384, intermediate_size: 1536 },
  },
  {
    name: DEFAULT_MODEL,
    summary: 'Small, and the default',
    licence: APACHE,
    languages: 'English',
    tunedOn: 'SQuAD 1.1',
    downloadBytes: 261e6,
    config: { model_type: 'distilbert', vocab_size: 28_996 },
  },
  {
    name: 'deepset/tinyroberta-squad2',
    summary: 'As quick as the default, and more accurate',
    ...ENGLISH_SQUAD_2,
    downloadBytes: 327e6,
    config: { ...ROBERTA, num_hidden_layers: 6 },
  },
  {
    name: 'deepset/roberta-base-squad2',
    summary: 'A strong baseline before any training',
    ...ENGLISH_SQUAD_2,
    downloadBytes: 498e6,
    config: ROBERTA,
  },
  {
    name: 'deepset/roberta-large-squad2',
    summary: 'More accurate again; train it on a GPU',
    ...ENGLISH_SQUAD_2,
    downloadBytes: 1420e6,
    config: { ...ROBERTA, ...LARGE },
  },
  {
    name: 'deepset/deberta-v3-large-squad2',
    summary: 'The most accurate; train it on a GPU',
    ...ENGLISH_SQUAD_2,
    downloadBytes: 1740e6,
    config: { ...DEBERTA_V3, ...LARGE, vocab_size: 128_100 },
  },
  {
    name: 'timpal0l/mdeberta-v3-base-squad2',
    summary: 'Answers in many languages',
    licence: 'MIT',
    languages: 'About 100',
    tunedOn: 'SQuAD 2.0',
    downloadBytes: 1130e6,
    config: {
      ...DEBERTA_V3,
      vocab_size: 251_000,
      num_hidden_layers: 12,
      hidden_size: 768,
      num_attention_heads: 12,
      intermediate_size: 3072,
    },
  },
  {
    name: 'FacebookAI/xlm-roberta-base',
    summary: 'To train on a large set in any language',
    licence: 'MIT',
    languages: 'About 100',
    tunedOn: null,
    downloadBytes: 1125e6,
    config: { ...ROBERTA, model_type: 'xlm-roberta', vocab_size: 250_002 },
  },
  {
    name: 'answerdotai/ModernBERT-base',
    summary: 'To train with windows of up to 8,192 tokens',
    licence: APACHE,
    languages: 'English',
    tunedOn: null,
    downloadBytes: 601e6,
    config: { model_type: 'modernbert' },
  },
  {
    name: 'distilbert/distilbert-base-uncased',
    summary: "Small, and the papers' start",
    licence: APACHE,
    languages: 'English',
    tunedOn: null,
    downloadBytes: 269e6,
    config: { model_type: 'distilbert' },
  },
];

export const findStart = (name: unknown): Start | undefined => STARTS.find((start) => start.name === name);

export type ListedStart = Omit<Start, 'config' | 'downloadBytes'> & ModelShape & { downloaded: boolean };

/** What a time is given for when no dataset is chosen: paragraphs as long as SQuAD's. */
export const STAND_IN_DATA = { questions: 1000, passageBytes: 760 };

const timedJob = z.object({
  job: z.enum(['predict', 'train']),
  datasetId: rowId.optional(),
  validationId: rowId.optional(),
  teacherRunId: rowId.optional(),
  settings: trainingSettings.prefault({}),
});
export type TimedJob = z.input<typeof timedJob>;

export const startCalls = {
  'models.starts': returning<ListedStart[]>()(noInput),
  /**
   * Seconds for each model; null where the model, or this machine's speed, is not known. A machine that has run no job
   * yet is first timed, which takes some seconds.
   */
  'models.times': returning<(number | null)[]>()(timedJob.extend({ models: z.array(modelRef).max(50) })),
};
