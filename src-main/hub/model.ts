import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../contract/errors.ts';
import { DEFAULTS_FILE, missingVocabulary, TOKENIZER_FILES, VOCABULARY_FILES } from '../engine/model-folder.ts';
import { INDEX_FILE, readShardNames, WEIGHTS_FILE } from '../model/files/checkpoint.ts';
import { parseConfig, readJsonFile, type ModelConfig } from '../model/files/config.ts';
import type { Watcher } from './download.ts';
import { Repository, type Snapshot } from './repository.ts';

const CONFIG_FILE = 'config.json';
const PICKLE_FILE = 'pytorch_model.bin';

export function cachedModel(name: string): Snapshot | undefined {
  const { cached } = new Repository(name);
  const has = (file: string): boolean => existsSync(join(cached!.folder, file));
  const hasWeights = (): boolean =>
    has(WEIGHTS_FILE) || (has(INDEX_FILE) && readShardNames(join(cached!.folder, INDEX_FILE)).every(has));
  return cached && has(CONFIG_FILE) && hasWeights() && VOCABULARY_FILES.some(has) ? cached : undefined;
}

async function fetchConfig(repository: Repository, watcher: Watcher): Promise<ModelConfig> {
  const { name } = repository;
  const file = await repository.fetch(CONFIG_FILE, watcher);
  if (!file) throw new UserError('not-found', `The hub has no model "${name}" with a ${CONFIG_FILE}.`);
  return parseConfig(await readJsonFile(file), `The ${CONFIG_FILE} of ${name}`);
}

/** Tells whether the hub has a model that we can run, and its sizes, without its weights. */
export const hubConfig = (name: string, watcher: Watcher): Promise<ModelConfig> =>
  fetchConfig(new Repository(name), watcher);

async function weightFiles(repository: Repository, watcher: Watcher): Promise<string[]> {
  if (await repository.has(WEIGHTS_FILE, watcher)) return [WEIGHTS_FILE];
  const index = await repository.fetch(INDEX_FILE, watcher);
  if (index) return readShardNames(index);
  const pickle = (await repository.has(PICKLE_FILE, watcher))
    ? ` Its ${PICKLE_FILE} is a pickle, which can run code and is never opened: save the model again with a current transformers, and name that folder.`
    : '';
  throw new UserError('bad-input', `${repository.name} has no ${WEIGHTS_FILE}.${pickle}`);
}

/**
 * Downloads a DistilBERT checkpoint unless the cache has it. The small files come first, so that a wrong
 * model is refused before its weights are fetched.
 */
export async function fetchModel(name: string, watcher: Watcher): Promise<Snapshot> {
  const cached = cachedModel(name);
  const repository = new Repository(name);
  if (cached) {
    // Python's transformers caches a model without this file. A hub out of reach must not block a cached model.
    await repository.complete(cached, DEFAULTS_FILE, watcher).catch(() => watcher.signal?.throwIfAborted());
    return cached;
  }
  watcher.report?.({ phase: `Looking for ${name} on the hub` });
  await fetchConfig(repository, watcher);
  const weights = await weightFiles(repository, watcher);
  const fetched: string[] = [];
  for (const file of [...TOKENIZER_FILES, DEFAULTS_FILE]) if (await repository.fetch(file, watcher)) fetched.push(file);
  if (!VOCABULARY_FILES.some((file) => fetched.includes(file))) throw missingVocabulary(name);
  for (const file of weights) {
    if (!(await repository.fetch(file, watcher))) throw new UserError('bad-input', `${name} lacks its part ${file}.`);
  }
  return repository.keep();
}
