import { basename, dirname, resolve, sep } from 'node:path';

const EXTENSIONS = /(\.(json|jsonl|ndjson|csv|tsv|txt|xlsx|parquet))?(\.gz)?$/i;

/** A file's name less its format's extensions: `xquad.en.json` gives `xquad.en`. */
export const stemOf = (path: string): string => basename(path).replace(EXTENSIONS, '') || basename(path);

/** A domain for each of several different files: its stem, with as many folders as tell it from the others. */
export function domainNames(paths: string[]): string[] {
  const choices = paths.map((path) => {
    const folders = dirname(resolve(path)).split(sep).filter(Boolean);
    const nested = folders.map((_, depth) => [...folders.slice(-1 - depth), stemOf(path)].join('/'));
    return [stemOf(path), ...nested];
  });
  return choices.map((names, i) => {
    const isShared = (name: string): boolean => choices.some((others, j) => j !== i && others.includes(name));
    // Files of one folder may differ in their extensions alone.
    const twins = paths.filter((other) => basename(other) === basename(paths[i]));
    return names.find((name) => !isShared(name)) ?? (twins.length > 1 ? resolve(paths[i]) : basename(paths[i]));
  });
}
