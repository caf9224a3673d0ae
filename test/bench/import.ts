/** Imports generated files of the given sizes in MB, each in its own process: `node test/bench/import.ts squad 100 1000`. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Core } from '../../src-main/core/index.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { writeDatasetFile } from '../../src-main/formats/datasets/write.ts';

const random = seededRandom('import');
const pick = (size) => Math.floor(random() * size);
const vocabulary = Array.from({ length: 20_000 }, () =>
  Array.from({ length: 2 + pick(7) }, () => String.fromCharCode(97 + pick(26))).join(''),
);
const words = (size) => Array.from({ length: size }, () => vocabulary[pick(vocabulary.length)]).join(' ');

/** 400 words a passage, with three questions under random ids: about 2,900 bytes as SQuAD. */
async function* passages(megabytes) {
  for (let i = 0; i < (megabytes * 1e6) / 2900; i++) {
    const text = `${words(400)}.`;
    const questions = Array.from({ length: 3 }, () => {
      const start = text.indexOf(' ', pick(text.length - 60)) + 1;
      const end = text.indexOf(' ', start + 10);
      const key = Array.from({ length: 3 }, () => pick(2 ** 32).toString(16)).join('');
      return {
        key,
        text: `What ${words(10)}?`,
        state: 'answered',
        answers: [text.slice(start, end)],
        spans: [{ start, end }],
      };
    });
    yield { domain: 'generated', title: `Article ${Math.floor(i / 40)}`, text, questions };
  }
}

const [format = 'squad', ...sizes] = process.argv.slice(2);
if (format === '--import') {
  const core = new Core(join(sizes[0], 'workspace'));
  const file = join(sizes[0], 'file');
  const started = performance.now();
  const phases = {};
  const seconds = () => Math.round((performance.now() - started) / 100) / 10;
  const { questions } = await core.run('datasets.import', { files: [file], name: 'big' }, ({ progress }) => {
    if (progress) phases[progress.phase] ??= seconds();
  });
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const figures = {
    megabytes: Math.round(statSync(file).size / 1e6),
    questions,
    seconds: seconds(),
    cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6),
  };
  console.log(JSON.stringify({ ...figures, peakMiB: Math.round(maxRSS / 1024), phasesBeganAt: phases }));
  await core.close();
} else {
  for (const size of sizes.length > 0 ? sizes : [100, 1000]) {
    const folder = mkdtempSync(join(tmpdir(), 'spanwise-bench-'));
    try {
      await writeDatasetFile(
        join(folder, 'file'),
        format,
        { name: 'big', scoring: 'squad1', metadata: [], passages: passages(size) },
        new AbortController().signal,
      );
      execFileSync(process.execPath, [import.meta.filename, '--import', folder], { stdio: 'inherit' });
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
