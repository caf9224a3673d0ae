/** The files that GloVe and back-translation need: named by the user, or from the hub. */
import { hash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Watcher } from '../../hub/download.ts';
import { fetchHubFiles, isHubName, Repository } from '../../hub/repository.ts';

const GLOVE = { name: 'stanfordnlp/glove', file: 'glove.6B.zip' };
const opusMt = (from: string, to: string): string => `Xenova/opus-mt-${from}-${to}`;
const TRANSLATOR_FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'onnx/encoder_model.onnx',
  'onnx/decoder_model_merged.onnx',
];

export interface Resource {
  path: string;
  /** Changes with its files, so that what was cached of older ones is not used. */
  version: string;
}

export interface Resources {
  vectors?: Resource;
  /** From English, and back. */
  translators?: Resource[];
}

function describe(path: string, files: string[]): Resource {
  const stamps = files.map((file) => [realpathSync(file), statSync(file).size, statSync(file).mtimeMs]);
  return { path, version: hash('sha1', JSON.stringify(stamps)).slice(0, 16) };
}

function translatorNames({ techniques, translators, pivot }: Recipe): string[] {
  return techniques.includes('back-translate') ? (translators ?? [opusMt('en', pivot), opusMt(pivot, 'en')]) : [];
}

const needsGlove = ({ techniques, vectors }: Recipe): boolean => techniques.includes('glove') && !vectors;
const isOnHub = (name: string): boolean => !existsSync(name) && isHubName(name);

/** The hub repositories that a recipe needs and the cache lacks. Uses no network. */
export function missingDownloads(recipe: Recipe): string[] {
  const lacks = (name: string, files: string[]): boolean => {
    const { cached } = new Repository(name);
    return !cached || !files.every((file) => existsSync(join(cached.folder, file)));
  };
  return [
    ...(needsGlove(recipe) && lacks(GLOVE.name, [GLOVE.file]) ? [GLOVE.name] : []),
    ...new Set(translatorNames(recipe).filter((name) => isOnHub(name) && lacks(name, TRANSLATOR_FILES))),
  ];
}

export async function fetchResources(recipe: Recipe, watcher: Watcher): Promise<Resources> {
  const resources: Resources = {};
  if (recipe.techniques.includes('glove')) resources.vectors = await fetchVectors(recipe.vectors, watcher);
  for (const name of translatorNames(recipe)) (resources.translators ??= []).push(await fetchTranslator(name, watcher));
  return resources;
}

async function fetchVectors(named: string | undefined, watcher: Watcher): Promise<Resource> {
  const file = named
    ? resolve(named)
    : join(await fromHub(GLOVE.name, [GLOVE.file], watcher, 'Or name a GloVe or word2vec text file.'), GLOVE.file);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new UserError('not-found', `There is no vector file ${file}.`);
  }
  return describe(file, [file]);
}

async function fetchTranslator(name: string, watcher: Watcher): Promise<Resource> {
  const otherwise = 'Or name two translation models in ONNX form, by hub name or folder.';
  const folder = isOnHub(name) ? await fromHub(name, TRANSLATOR_FILES, watcher, otherwise) : resolve(name);
  if (!existsSync(folder)) throw new UserError('not-found', `There is no translation model at ${folder}.`);
  const lacking = TRANSLATOR_FILES.filter((file) => !existsSync(join(folder, file)));
  if (lacking.length > 0) {
    throw new UserError(
      'bad-input',
      `${folder} is not a translation model in ONNX form: it lacks ${lacking.join(', ')}.`,
    );
  }
  return describe(
    folder,
    TRANSLATOR_FILES.map((file) => join(folder, file)),
  );
}

async function fromHub(name: string, files: string[], watcher: Watcher, otherwise: string): Promise<string> {
  try {
    return (await fetchHubFiles(name, files, watcher)).folder;
  } catch (cause) {
    if (!(cause instanceof UserError) || cause.kind === 'cancelled') throw cause;
    throw new UserError(cause.kind, `${cause.message} ${otherwise}`, { cause });
  }
}
