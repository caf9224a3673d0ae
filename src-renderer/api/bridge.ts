import type { InputOf, OutputOf } from '../../src-main/contract/define.ts';
import type { Bridge, desktopCalls } from '../../src-main/contract/desktop.ts';
import { fromFailure } from '../../src-main/contract/errors.ts';
import type { calls } from '../../src-main/contract/index.ts';

type Calls = typeof calls & typeof desktopCalls;
export type Name = keyof Calls;
export type Input<N extends Name> = InputOf<Calls[N]>;
export type Output<N extends Name> = OutputOf<Calls[N]>;

export const bridge = (window as unknown as { spanwise: Bridge }).spanwise;

export async function send(name: Name, input: unknown): Promise<unknown> {
  const outcome = await bridge.call(name, input);
  if (!outcome.ok) throw fromFailure(outcome.failure);
  return outcome.value;
}
