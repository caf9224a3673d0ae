/** Import, scoring, filters, the report and memory, with ten runs. Arguments: [--only import|window] [QUESTIONS...] */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '../../src-main/cli/table.ts';
import { Core } from '../../src-main/core/index.ts';
import { count } from '../../src-main/present/wording.ts';
import { writeAnalysisData } from './analysis-data.ts';
import { measureWindow } from './analysis-window.ts';

const RUNS = 10;
const { values: options, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const sizes = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000];

async function timed(work) {
  const started = performance.now();
  const usage = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return { result, wall: (performance.now() - started) / 1e3, cpu: (user + system) / 1e6 };
}

async function importAll(workspace, { datasets, predictions }) {
  const core = new Core(workspace);
  const dataset = await timed(() => core.run('datasets.import', { files: datasets, name: 'bench' }));
  const runs = await timed(async () => {
    const made = [];
    for (const [index, file] of predictions.entries()) {
      made.push(await core.run('predictions.import', { file, datasetId: dataset.result.id, name: `run${index}` }));
    }
    return made;
  });
  await core.close();
  return { dataset, runs, both: { wall: dataset.wall + runs.wall, cpu: dataset.cpu + runs.cpu } };
}

/** Undefined without Python. Its scores must be ours, or its time says nothing. */
function timePython({ datasets, predictions }, runs) {
  const script = join(import.meta.dirname, 'official-method.py');
  const { stdout, stderr, status, error } = spawnSync('python3', [script, datasets.join(), ...predictions], {
    encoding: 'utf8',
  });
  if (error) return undefined;
  if (status !== 0) throw new Error(stderr);
  const python = JSON.parse(stdout);
  for (const [index, { em, f1 }] of python.scores.entries()) {
    const { name, ...ours } = runs[index];
    if (Math.abs(em - ours.em) + Math.abs(f1 - ours.f1) > 1e-8) throw new Error(`Python scores ${name} differently.`);
  }
  return python;
}

const verdict = (met) => (met ? 'met' : 'MISSED');
const show = (header, rows) => console.log(`\n${table(header, rows)}`);

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, Node ${process.versions.node}`,
);
const seconds = [];
for (const size of sizes) {
  const folder = mkdtempSync(join(tmpdir(), 'spanwise-bench-'));
  try {
    const files = writeAnalysisData(folder, size, RUNS);
    const workspace = join(folder, 'workspace');
    const { dataset, runs, both } = await importAll(workspace, files);
    const python = options.only !== 'window' && timePython(files, runs.result);
    seconds.push(both.wall);
    const row = (label, { wall, cpu }, isTarget = false) => {
      const ratio = python && isTarget ? python.wall / wall : null;
      return [label, wall.toFixed(2), cpu.toFixed(2), ratio?.toFixed(2) ?? '', ratio ? verdict(ratio >= 3) : ''];
    };
    show(
      [`${count(size)} questions, ${RUNS} runs`, 'Seconds', 'CPU seconds', 'Times as fast', 'At least 3'],
      [
        python
          ? row(`The official method in Python ${python.version}`, python)
          : ['Python was not run', '', '', '', ''],
        row('Import and score the runs', runs, true),
        row('Import and index the dataset', dataset),
        row('Both', both, true),
      ],
    );
    if (options.only === 'import') continue;
    const measures = await measureWindow(
      workspace,
      join(folder, 'user'),
      runs.result.map(({ id }) => id),
    );
    show(
      ['In the window', 'Measured', 'CPU', 'Limit', 'Unit', ''],
      measures.map(({ label, value, cpu, limit, unit }) => [
        label,
        Math.round(value),
        cpu?.toFixed(0) ?? '',
        limit ?? '',
        unit,
        limit ? verdict(value <= limit) : '',
      ]),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
if (sizes.length > 1) {
  const data = sizes.at(-1) / sizes[0];
  const time = seconds.at(-1) / seconds[0];
  console.log(
    `\n${data} times the data takes ${time.toFixed(1)} times as long to import and score: ${verdict(time <= 1.2 * data)}.`,
  );
}
