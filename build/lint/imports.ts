/** Checks the source of a checkout, or of the folder given, against the import rules. */
import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cruise } from 'dependency-cruiser';
import { parse } from 'svelte/compiler';
import { appRoot } from '../../src-main/paths.ts';
import { importRules } from './import-rules.ts';

function scriptsOf(component: string, filename: string): string {
  const { module, instance } = parse(component, { modern: true, filename });
  const scripts = [module, instance].map((script) => script && component.slice(script.start, script.end));
  return scripts.join('\n').replaceAll(/^<script.*?>|<\/script>$/gms, '');
}

/** Copies the source in a form that closes two of dependency-cruiser's blind spots. */
function copySource(root: string, copy: string): void {
  for (const file of globSync('src-*/**/*.{ts,svelte}', { cwd: root })) {
    const text = readFileSync(join(root, file), 'utf8');
    mkdirSync(dirname(join(copy, file)), { recursive: true });
    // It compiles a component, which drops the imports of types.
    if (file.endsWith('.svelte')) writeFileSync(join(copy, `${file}.ts`), scriptsOf(text, file));
    else writeFileSync(join(copy, file), text);
  }
  // It does not count an import from a subfolder as one from the folder above.
  for (const folder of globSync('src-*/**/', { cwd: copy })) {
    writeFileSync(join(copy, folder, '(folder).ts'), dirname(folder) === '.' ? '' : "import '../(folder).ts';");
  }
}

using copy = mkdtempDisposableSync(join(tmpdir(), 'spanwise-imports-'));
copySource(process.argv[2] ?? appRoot, copy.path);
const { output, exitCode } = await cruise(['src-main', 'src-renderer'], {
  baseDir: copy.path,
  tsPreCompilationDeps: true,
  validate: true,
  ruleSet: { forbidden: importRules.map((rule) => ({ ...rule, severity: 'error' })) },
  metrics: true,
  outputType: 'err-long',
});
if (exitCode !== 0) console.error(output);
process.exitCode = Math.min(exitCode, 1);
