import { fork, type ChildProcess } from 'node:child_process';
import { fromFailure, UserError } from '../../contract/errors.ts';
import { workerEntry } from '../../paths.ts';
import type { Reply, Request, TaskEvent, TaskInput, TaskName, TaskOutput } from '../../worker/protocol.ts';

const STDERR_KEPT = 2000;

interface TaskOptions<Name extends TaskName> {
  /** Aborting ends the worker's process. */
  signal?: AbortSignal;
  onEvent?(event: TaskEvent<Name>): void;
}

/** A process that runs tasks one after another. Ending it returns all its native memory. */
export class Worker {
  readonly #child: ChildProcess;
  /** Gives the reason, once the process has ended. */
  readonly #ended: Promise<UserError>;
  #lastTask: Promise<unknown> = Promise.resolve();

  constructor() {
    const child = fork(workerEntry, {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    let stderr = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
    this.#child = child;
    this.#ended = new Promise((resolve) => {
      child.on('close', (code, signal) => resolve(deathOf(code, signal, stderr)));
      child.on('error', (error) => resolve(new UserError('system', `The worker process failed: ${error.message}`)));
    });
  }

  get alive(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    options: TaskOptions<Name> = {},
  ): Promise<TaskOutput<Name>> {
    const result = this.#lastTask.then(() => this.#exchange({ task, input }, options));
    this.#lastTask = result.catch(() => {});
    return result;
  }

  async stop(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#ended;
  }

  async #exchange<Name extends TaskName>(
    request: Request,
    { signal, onEvent }: TaskOptions<Name>,
  ): Promise<TaskOutput<Name>> {
    signal?.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<TaskOutput<Name>>();
    const abort = (): void => void this.stop();
    const receive = (reply: Reply): void => {
      try {
        if (reply.type === 'event') onEvent?.(reply.event as TaskEvent<Name>);
        else if (reply.type === 'result') resolve(reply.result as TaskOutput<Name>);
        else if (reply.failure.kind !== 'internal') reject(fromFailure(reply.failure));
        else reject(Object.assign(new Error(reply.failure.message), { stack: reply.stack }));
      } catch (error) {
        reject(error);
        abort();
      }
    };
    void this.#ended.then((death) => reject(signal?.aborted ? signal.reason : death));
    signal?.addEventListener('abort', abort);
    this.#child.on('message', receive).send(request, () => {});
    try {
      return await promise;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#child.off('message', receive);
    }
  }
}

/** Runs one task in a process of its own. */
export async function runInWorker<Name extends TaskName>(
  task: Name,
  input: TaskInput<Name>,
  options?: TaskOptions<Name>,
): Promise<TaskOutput<Name>> {
  const worker = new Worker();
  try {
    return await worker.run(task, input, options);
  } finally {
    await worker.stop();
  }
}

function deathOf(code: number | null, signal: NodeJS.Signals | null, stderr: string): UserError {
  const how = signal ? `was ended by ${signal}` : `stopped with status ${code}`;
  const hint = signal === 'SIGKILL' ? ' The system does that when memory runs out.' : '';
  const lastWords = stderr.trim().split('\n').slice(-4).join('\n');
  return new UserError('system', `The worker process ${how}.${hint}${lastWords && `\n${lastWords}`}`);
}

/** A worker that starts only when the cache has no answer. */
export class LazyWorker {
  #worker: Worker | undefined;

  get(): Worker {
    if (!this.#worker?.alive) this.#worker = new Worker();
    return this.#worker;
  }

  async stop(): Promise<void> {
    await this.#worker?.stop();
  }
}
