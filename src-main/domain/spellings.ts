/** Numbers the distinct stretches of texts from 0, as a `Map` would, but without cutting out a string for each. */
export class Spellings {
  /** Open addressing: each slot holds a number plus one, or 0. */
  readonly #slots: Int32Array;
  // By number, where it was first seen.
  readonly #texts: string[] = [];
  readonly #starts: Int32Array;
  readonly #lengths: Int32Array;

  constructor(most: number) {
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * most + 2)));
    this.#starts = new Int32Array(most);
    this.#lengths = new Int32Array(most);
  }

  numberOf(text: string, start = 0, end = text.length): number {
    const slot = this.#slotOf(text, start, end);
    if (this.#slots[slot] === 0) {
      this.#starts[this.#texts.length] = start;
      this.#lengths[this.#texts.length] = end - start;
      this.#slots[slot] = this.#texts.push(text);
    }
    return this.#slots[slot] - 1;
  }

  find(spelling: string): number | undefined {
    const held = this.#slots[this.#slotOf(spelling, 0, spelling.length)];
    return held === 0 ? undefined : held - 1;
  }

  #slotOf(text: string, start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    const mask = this.#slots.length - 1;
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (this.#slots[slot] !== 0 && !this.#spells(this.#slots[slot] - 1, text, start, end)) slot = (slot + 1) & mask;
    return slot;
  }

  #spells(number: number, text: string, start: number, end: number): boolean {
    if (this.#lengths[number] !== end - start) return false;
    const known = this.#texts[number];
    const shift = this.#starts[number] - start;
    for (let at = start; at < end; at++) if (text.charCodeAt(at) !== known.charCodeAt(at + shift)) return false;
    return true;
  }
}
