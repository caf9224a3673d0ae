/** An experiment's runs are named "study / row / seed 1". The parts that all share would crowd out those that differ. */
export function shortNames(names: string[]): string[] {
  const split = names.map((name) => name.split(' / '));
  const short = split.map((parts) => parts.filter((part, at) => split.some((other) => other[at] !== part)).join(' / '));
  return short.includes('') ? names : short;
}
