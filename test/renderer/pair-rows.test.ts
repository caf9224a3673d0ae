import { expect, test } from 'vitest';
import { technique } from '../../src-main/contract/recipe.ts';
import { pairRows } from '../../src-renderer/views/augment/pair-rows.ts';
import { augment, passageOf } from '../augment/support.ts';
import { MILL } from '../support/runs.ts';

const TEXT = `${`${MILL} `.repeat(6)}🙂 Zoë purchased the large barn. ${`${MILL}\r\n`.repeat(6)}`;
const squeezed = (text) => text.replace(/\s+/g, '');

test.each(technique.options)('%s: the rows hold both texts whole, with the answer marked in each', async (name) => {
  const passage = passageOf(TEXT, 'Who?', 'Zoë');
  const { variants } = await augment(passage, { techniques: [name], rate: 0.4, repeats: 4, target: 'passage' });
  expect(variants.length).toBeGreaterThan(0);
  for (const { passage: text, question, edits } of variants) {
    const rows = pairRows(
      { text: TEXT, spans: passage.questions[0].spans },
      { text, spans: question.spans },
      edits.passage,
    );
    expect(rows.length).toBeGreaterThan(2);
    for (const [side, whole] of [
      ['before', TEXT],
      ['after', text],
    ]) {
      const parts = rows.map((row) => row[side]);
      expect(squeezed(parts.map((part) => part.text).join(''))).toBe(squeezed(whole));
      const answers = parts.flatMap((part) =>
        part.highlights.filter(({ label }) => label).map(({ start, end }) => part.text.slice(start, end)),
      );
      expect(answers).toEqual(['Zoë']);
    }
  }
});
