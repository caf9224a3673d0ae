import { basename, dirname, resolve } from 'node:path';
import { shortPaths } from '../../formats/short-paths.ts';

const EXTENSIONS = /(\.(json|jsonl|ndjson|csv|tsv|txt|xlsx|parquet))?(\.gz)?$/i;

/** A file's name less its format's extensions: `xquad.en.json` gives `xquad.en`. */
export const stemOf = (path: string): string => basename(path).replace(EXTENSIONS, '') || basename(path);

/** A domain for each of several different files: its stem, with as many folders as tell it from the others. */
export function domainNames(paths: string[]): string[] {
  const stems = paths.map((path) => resolve(dirname(path), stemOf(path)));
  // Files of one folder may differ in their extensions alone.
  return shortPaths(stems.map((stem, i) => (stems.indexOf(stem) === stems.lastIndexOf(stem) ? stem : paths[i])));
}
