/** A plain copy: Svelte's state proxies can neither cross IPC nor be handed to chart.js. */
export function snapshot<Value>(value: Value): Value {
  return $state.snapshot(value) as Value;
}
