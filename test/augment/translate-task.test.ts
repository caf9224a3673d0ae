import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { translateTask } from '../../src-main/augment/translate-task.ts';
import { writeTranslator } from '../support/augment.ts';

const translate = (folder, sentences, from = 'en', to = 'de') =>
  translateTask({ folder, version: folder, from, to, sentences });

test('ends each row at its own end mark, and gives null for what is cut off or cannot be spelt', async () => {
  const sentences = ['Where is it?', 'Then the mill burned, and nobody came.', 'Zoë came.', 'on and '.repeat(80)];
  expect(await translate(writeTranslator(), sentences)).toEqual([
    'Where was it?',
    'Then this mill burned, and nobody came.',
    null,
    null,
  ]);
});

test('starts the input with the id of the Chinese target token, and no other with one', async () => {
  const folder = writeTranslator();
  // This model copies what it reads.
  expect(await translate(folder, ['Hi', 'A mill.'], 'en', 'zh')).toEqual(['>>cmn_Hans<<Hi', '>>cmn_Hans<<A mill.']);
  expect(await translate(folder, ['Hi'], 'zh', 'en')).toEqual(['Hi']);
});

test('names a damaged model', async () => {
  const folder = writeTranslator();
  writeFileSync(join(folder, 'onnx/encoder_model.onnx'), 'cut');
  await expect(translate(folder, ['Hello'])).rejects.toMatchObject({
    kind: 'bad-input',
    message: expect.stringContaining(folder),
  });
});

const [there, back] = process.env.SPANWISE_TEST_TRANSLATORS?.split(',') ?? [];

test.skipIf(!back)(
  'real models go to German and back (needs their two folders in SPANWISE_TEST_TRANSLATORS)',
  async () => {
    const german = await translate(there, ['The house is old.', 'Zarvo built the bridge over the river in 1874.']);
    expect(german[0]).toMatch(/Haus ist alt/);
    expect(await translate(back, german, 'de', 'en')).toEqual([
      expect.stringMatching(/^The house is/),
      expect.stringMatching(/Zarvo.*bridge/),
    ]);
  },
);
