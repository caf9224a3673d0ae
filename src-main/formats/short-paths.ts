import { parse, resolve, sep } from 'node:path';

/** Each of several different paths by its last part, with only as many folders as tell it from the others. */
export function shortPaths(paths: string[]): string[] {
  const choices = paths.map((path) => {
    const whole = resolve(path);
    const parts = whole.slice(parse(whole).root.length).split(sep);
    return parts.map((_, depth) => parts.slice(-1 - depth).join('/'));
  });
  const uses = Map.groupBy(choices.flat(), (name) => name);
  return choices.map((names) => names.find((name) => uses.get(name)!.length === 1) ?? names.at(-1)!);
}
