import type { Command } from 'commander';
import { UserError } from '../../contract/errors.ts';
import { action } from '../action.ts';

export function doctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show the device that training really uses, and why a GPU is not used')
    .option('--self-test', "compare logits and a training step on the GPU with the CPU's")
    .action(
      action(async ({ core }, options: { selfTest?: boolean }) => {
        const runtime = await core.call('runtime.describe', {});
        if (!runtime.available) {
          throw new UserError(
            'system',
            `Training and prediction are unavailable; everything else works. ${runtime.problem}`,
          );
        }
        const selfTest = options.selfTest ? await core.call('runtime.selfTest', {}) : undefined;
        if (selfTest?.passed === false) process.exitCode = 1;
        const facts = {
          Device: `${runtime.device.toUpperCase()} (${runtime.deviceName})`,
          TensorFlow: runtime.tensorflow,
          Precision: runtime.precision,
          Threads: runtime.threads,
          Workspace: core.workspace.folder,
          'GPU not used': runtime.gpuProblem?.reason,
          'What to do': runtime.gpuProblem?.remedy,
          'Self-test': selfTest && `${selfTest.passed ? 'passed' : 'FAILED'}. ${selfTest.detail}`,
        };
        const lines = Object.entries(facts).flatMap(([label, value]) => (value ? `${label.padEnd(14)}${value}` : []));
        return { json: { ...runtime, workspace: core.workspace.folder, selfTest }, text: lines.join('\n') };
      }),
    );
}
