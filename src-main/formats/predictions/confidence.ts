/** A number, also as a spreadsheet spells it: "0,91", "91%". */
export function toNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const spelled = typeof value === 'string' ? value.trim().replace(',', '.') : '';
  const number = spelled.endsWith('%') ? Number(spelled.slice(0, -1)) / 100 : Number(spelled);
  return spelled === '' || Number.isNaN(number) ? undefined : number;
}

/** Raw scores and logits are no confidence, and are passed over. */
export function toConfidence(value: unknown): number | null {
  const number = toNumber(value);
  return number !== undefined && number >= 0 && number <= 1 ? number : null;
}
