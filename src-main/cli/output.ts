import { fstatSync, writeFileSync } from 'node:fs';
import { toFailure, UserError } from '../contract/errors.ts';

const { stdout } = process;
// The write's callback gets the error too.
stdout.on('error', () => {});

/** Writes a line on standard output, and fails if not all of it arrives. `console.log` would say nothing. */
export async function print(text: string): Promise<void> {
  try {
    // Node's stream for a file takes a write that a filling disk cut short for a whole one.
    if (fstatSync(stdout.fd).isFile()) return writeFileSync(stdout.fd, `${text}\n`);
    await new Promise<void>((resolve, reject) =>
      stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve())),
    );
  } catch (cause) {
    const isClosed = (cause as NodeJS.ErrnoException).code === 'EPIPE';
    const reason = isClosed ? 'Its reader has closed the pipe' : toFailure(cause).message;
    throw new UserError('system', `The command ran, but its output could not be written. ${reason}.`, { cause });
  }
}
