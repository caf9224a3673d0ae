/** A checkpoint's `config.json`. Importing this does not load TensorFlow. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../contract/errors.ts';

const size = z.int().positive();
const rate = z.number().min(0).lt(1);

/** The defaults are those of transformers, which leaves them out of some files. */
const schema = z
  .looseObject({
    vocab_size: size.default(30522),
    max_position_embeddings: size.default(512),
    n_layers: size.max(256).default(6),
    n_heads: size.default(12),
    dim: size.default(768),
    hidden_dim: size.default(3072),
    activation: z.enum(['gelu', 'relu']).default('gelu'),
    dropout: rate.default(0.1),
    attention_dropout: rate.default(0.1),
    qa_dropout: rate.default(0.1),
    initializer_range: z.number().positive().default(0.02),
  })
  .refine((config) => config.dim % config.n_heads === 0, { path: ['dim'], error: 'must be a multiple of n_heads' });

/** Keys that we do not use are kept, and written back. */
export type ModelConfig = z.infer<typeof schema>;

export function parseConfig(json: unknown, source: string): ModelConfig {
  const type = (json as { model_type?: unknown } | null)?.model_type;
  if (type !== 'distilbert') {
    const found = typeof type === 'string' ? `describes a "${type}" model` : 'has no model_type';
    throw new UserError('bad-input', `${source} ${found}. Spanwise runs DistilBERT models only.`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new UserError('bad-input', `${source} has a wrong value for ${path.join('.')}: ${message}`);
}

/** Reads one of a checkpoint's JSON files; undefined when there is none. */
export async function readJsonFile(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (cause) {
    if (cause instanceof SyntaxError) {
      throw new UserError('bad-input', `${path} is not valid JSON: ${cause.message}`, { cause });
    }
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw cause;
  }
}

export async function readConfig(folder: string): Promise<ModelConfig> {
  const path = join(folder, 'config.json');
  const json = await readJsonFile(path);
  if (json === undefined) throw new UserError('bad-input', `${folder} is not a model: it has no config.json.`);
  return parseConfig(json, path);
}

/** What the starting checkpoint said of its own head and number format is not true of ours. */
const STALE_KEYS = new Set(['id2label', 'label2id', 'num_labels', '_num_labels', 'torch_dtype', '_name_or_path']);

export async function writeConfig(folder: string, config: ModelConfig): Promise<void> {
  const kept = Object.fromEntries(Object.entries(config).filter(([key]) => !STALE_KEYS.has(key)));
  const json = { ...kept, architectures: ['DistilBertForQuestionAnswering'], dtype: 'float32' };
  await writeFile(join(folder, 'config.json'), `${JSON.stringify(json, null, 2)}\n`);
}
