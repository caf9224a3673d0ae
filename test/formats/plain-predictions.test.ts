import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPredictions, plainPredictions } from '../../src-main/formats/predictions/predictions.ts';
import { Source } from '../../src-main/formats/source.ts';
import { tempFolder } from '../support/workspace.ts';

function sourceOf(json) {
  const path = join(tempFolder(), 'predictions');
  writeFileSync(path, json);
  return Source.open(path);
}

test('the quick reader gives what the stream gives, escapes and repeats included', async () => {
  const source = await sourceOf(
    '\uFEFF' + String.raw`{ " 7 ": "a \"b\", \\", "2":"\ud83d\ude42\n\ud83d" ,"x\/":"}", "2": ""}` + '\r\n',
  );
  const plain = await plainPredictions(source);
  expect(plain).toHaveLength(4);
  expect(plain).toEqual(await Array.fromAsync((await openPredictions(source))()));
});

test.each(['{"a": "x", "b": 1.50}', '{"a": "x", "b": "y"', '{"a": "x"}\n{"a": "y"}', '{"a": "\\x"}', 'Id,Predicted'])(
  'it leaves %j to the stream',
  async (json) => expect(await plainPredictions(await sourceOf(json))).toBeUndefined(),
);
