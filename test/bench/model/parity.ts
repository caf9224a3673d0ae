/** The real checkpoint against PyTorch: `node test/bench/model/parity.ts [--python PATH] [--data SQUAD.json]`. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { DEFAULT_WINDOWS } from '../../../src-main/contract/model-settings.ts';
import { answerQuestions } from '../../../src-main/engine/reader.ts';
import { loadNetwork } from '../../../src-main/model/index.ts';
import { cpuHasBfloat16 } from '../../../src-main/model/tensorflow/hardware.ts';
import { dataFolder, peerPython, readPassages, realModel, scratchFolder } from './common.ts';

const options = new Command('parity')
  .option('--data <file>', 'questions in the SQuAD format', join(dataFolder, 'xquad/xquad.en.json'))
  .option('--python <path>', 'a Python that has test/bench/model/requirements.txt; else one is made and thrown away')
  .parse()
  .opts();

const scratch = scratchFolder();
const { folder: model, tokenizer } = await realModel();
const passages = await readPassages([options.data]);
const record = (ids, { start, end }) => ({ ids: [...ids], start: [...start], end: [...end] });

async function answerAll(network) {
  const reader = { network, tokenizer, settings: { ...DEFAULT_WINDOWS, abstain: false, threshold: 0 } };
  const answers = {};
  const windows = [];
  const onWindow = ({ ids }, logits) => windows.push(record(ids, logits));
  for await (const [{ key }, [best]] of answerQuestions(reader, passages, { onWindow })) answers[key] = best.text;
  return { answers, windows };
}

// A CPU without bfloat16 would take hours over it, and never uses it by default.
const rounded = cpuHasBfloat16() ? await loadNetwork(model, { precision: 'bfloat16', seed: 1 }) : undefined;
const roundedAnswers = rounded && (await answerAll(rounded)).answers;
rounded?.dispose();
const network = await loadNetwork(model, { precision: 'float32', seed: 1 });
const { answers, windows } = await answerAll(network);

const ids = Int32Array.from(windows[0].ids);
const trainer = network.trainer({ freeze: 0, weightDecay: 0, clipNorm: 0, seed: 1, dropout: true });
trainer.step([{ ids, start: 0, end: 0 }], 3e-5);
const saved = { folder: join(scratch, 'saved'), window: record(ids, network.logits([ids])[0]) };
mkdirSync(saved.folder);
await network.save(saved.folder);
await tokenizer.save(saved.folder);

const results = join(scratch, 'results.json');
writeFileSync(results, JSON.stringify({ model, data: options.data, answers, roundedAnswers, windows, saved }));
const script = join(import.meta.dirname, '../../../build/reference/real_model.py');
process.exitCode = spawnSync(peerPython(options.python, scratch), [script, results], { stdio: 'inherit' }).status ?? 1;
