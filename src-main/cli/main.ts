import { enableCompileCache } from 'node:module';

// Before the rest loads, so that it is cached too.
enableCompileCache();
const { runProgram } = await import('./program.ts');
process.exitCode = await runProgram(process.argv.slice(2));
