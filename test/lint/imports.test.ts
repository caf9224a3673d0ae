import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CORE_ORDER, importRules } from '../../build/lint/import-rules.ts';
import { root, tempFolder } from '../support/workspace.ts';

const FORMS = {
  value: (path) => `import '${path}';`,
  type: (path) => `import type { X } from '${path}';`,
  dynamic: (path) => `await import('${path}');`,
  're-export': (path) => `export * from '${path}';`,
};

/** Checks a project that has just these imports: `[from, to, form]`. Gives the status and the findings. */
function check(imports) {
  const files = { 'src-main/paths.ts': [], 'src-renderer/main.ts': [] };
  for (const [from, to, form = 'value'] of imports) {
    const isOurs = /\.(ts|svelte)$/.test(to);
    if (isOurs) files[to] ??= [];
    (files[from] ??= []).push(FORMS[form](isOurs ? `./${relative(dirname(from), to)}` : to));
  }
  const project = tempFolder();
  for (const [file, lines] of Object.entries(files)) {
    const code = lines.join('\n');
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), file.endsWith('.svelte') ? `<script lang="ts">\n${code}\n</script>` : code);
  }
  const { status, stderr } = spawnSync(process.execPath, [join(root, 'build/lint/imports.ts'), project]);
  return { status, findings: String(stderr) };
}

describe('a forbidden import', () => {
  const forbidden = [
    ['only-downwards', 'src-main/domain/a.ts', 'src-main/contract/b.ts', 'type'],
    ['only-downwards', 'src-main/contract/a.ts', 'src-main/present/b.ts'],
    ['only-downwards', 'src-main/model/a.ts', 'src-main/engine/b.ts', 'dynamic'],
    ['only-downwards', 'src-main/cli/a.ts', 'src-main/unlisted/b.ts'],
    ['only-downwards', 'src-renderer/state/a.ts', 'src-renderer/views/B.svelte'],
    ...CORE_ORDER.slice(1).map((above, index) => [
      'only-downwards',
      `src-main/core/${CORE_ORDER[index]}/a.ts`,
      `src-main/core/${above}/b.ts`,
    ]),
    ['pure-folders', 'src-main/domain/a.ts', 'src-main/paths.ts'],
    ['pure-folders', 'src-main/present/a.ts', 'src-main/formats/b.ts', 're-export'],
    ['pure-folders', 'src-renderer/views/A.svelte', 'src-main/formats/b.ts', 'type'],
    ['no-node-in-the-window', 'src-main/contract/a.ts', 'fs'],
    ['no-node-in-the-window', 'src-renderer/views/A.svelte', 'node:path'],
    ['source-stands-alone', 'src-main/cli/a.ts', 'src-renderer/api/b.ts'],
    ['source-stands-alone', 'src-main/hub/a.ts', 'build/b.ts'],
    ['store-through-core', 'src-main/cli/a.ts', 'src-main/store/b.ts', 'type'],
    ['worker-only-backs-up', 'src-main/worker/a.ts', 'src-main/store/b.ts', 'dynamic'],
    ['core-through-a-wrap', 'src-main/preload/a.ts', 'src-main/core/index.ts'],
    ['wraps-apart', 'src-main/cli/a.ts', 'src-main/desktop/b.ts'],
    ['sqlite-in-store', 'src-main/core/a.ts', 'better-sqlite3', 'type'],
    ['electron-in-desktop', 'src-main/core/a.ts', 'electron', 'dynamic'],
    ['electron-in-desktop', 'src-renderer/views/A.svelte', 'electron/renderer'],
    ['tensorflow-in-its-folder', 'src-main/engine/a.ts', '@tensorflow/tfjs-node-gpu'],
    ['tensorflow-in-its-folder', 'src-main/model/index.ts', 'src-main/model/tensorflow/binding.ts'],
    ['tensorflow-in-its-folder', 'src-main/model/files/a.ts', 'src-main/model/tensorflow/tensor.ts', 'dynamic'],
    ['tensorflow-through-the-model', 'src-main/augment/a.ts', 'src-main/model/tensorflow/b.ts'],
  ];
  let result;
  beforeAll(() => {
    result = check(forbidden.map(([, ...rest]) => rest));
  });

  test.each(forbidden)('breaks %s: %s → %s', (rule, from, to) => {
    const source = from.replace('.svelte', '.svelte.ts');
    expect(result.status).toBe(1);
    expect(result.findings).toMatch(new RegExp(`${rule}: ${source} → \\S*${to.replace('node:', '')}`));
  });

  test('is tried for every rule', () => {
    const tried = [...forbidden.map(([rule]) => rule), 'no-file-cycle', 'no-folder-cycle'];
    expect(new Set(tried)).toEqual(new Set(importRules.map(({ name }) => name)));
  });
});

test.each([
  ['a type', 'src-main/hub/a.ts', 'src-main/hub/b.ts', 'type'],
  ['a dynamic import', 'src-main/hub/a.ts', 'src-main/hub/b.ts', 'dynamic'],
  ["a component's type", 'src-renderer/views/A.svelte', 'src-renderer/views/B.svelte', 'type'],
])('a cycle of files that %s closes is found', (_, a, b, form) => {
  const imports = [
    [a, b],
    [b, a, form],
  ];
  expect(check(imports)).toEqual({ status: 1, findings: expect.stringContaining('no-file-cycle') });
});

test('a cycle of folders is found where no file is in one, also through a subfolder', () => {
  const { findings } = check([
    ['src-main/formats/one/a.ts', 'src-main/formats/two/inner/b.ts'],
    ['src-main/formats/two/c.ts', 'src-main/formats/one/d.ts', 'type'],
  ]);
  expect(findings).toContain('no-folder-cycle: src-main/formats/one');
  expect(findings).not.toContain('no-file-cycle');
});

test('what the layout allows passes', () => {
  const result = check([
    ['src-main/contract/a.ts', 'src-main/domain/a.ts'],
    ['src-main/present/a.ts', 'src-main/contract/a.ts'],
    ['src-renderer/views/A.svelte', 'src-main/present/a.ts'],
    ['src-main/core/upkeep/a.ts', 'src-main/core/workspace/a.ts'],
    ['src-main/core/workspace/a.ts', 'src-main/store/a.ts'],
    ['src-main/store/a.ts', 'better-sqlite3'],
    ['src-main/preload/a.ts', 'electron'],
    ['src-main/model/index.ts', 'src-main/model/tensorflow/a.ts'],
    ['src-main/model/tensorflow/a.ts', 'src-main/model/tensorflow/binding.ts'],
    ['src-main/model/tensorflow/a.ts', 'src-main/model/network.ts', 'type'],
  ]);
  expect(result).toEqual({ status: 0, findings: '' });
});
