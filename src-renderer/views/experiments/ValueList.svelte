<!-- A list of at least one value, with a control for each. -->
<script lang="ts" generics="Value">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  interface Props {
    values: Value[];
    /** Of one value. Each control is called by it and its number. */
    label: string;
    /** Of each control, in CSS. Without it, each has a line of its own. */
    width?: string;
    next(): Value;
    field: Snippet<[index: number, label: string]>;
  }
  let { values = $bindable(), label, width, next, field }: Props = $props();
</script>

<div class="values">
  {#each values.keys() as index (index)}
    <div class={['value', { line: !width }]}>
      <div class="grow" style:width>{@render field(index, `${label} ${index + 1}`)}</div>
      {#if values.length > 1}
        <button
          type="button"
          class="button icon"
          aria-label="Remove {label} {index + 1}"
          onclick={() => (values = values.toSpliced(index, 1))}
        >
          <X />
        </button>
      {/if}
    </div>
  {/each}
  <button
    type="button"
    class="button icon add"
    aria-label="{label}: add a value"
    title="Add a value"
    onclick={() => (values = [...values, next()])}
  >
    <Plus />
  </button>
</div>

<style>
  .values {
    display: flex;
    flex-wrap: wrap;
    align-items: flex-start;
    gap: 4px 6px;
  }
  .value {
    display: flex;
    align-items: flex-start;
  }
  .value:not(.line) > .grow {
    flex: none;
  }
  .value:not(.line):has(:global(.mistake)) {
    min-width: 240px;
  }
  .value > .grow :global(.mistake) {
    min-width: 230px;
  }
  .value > .button {
    width: 22px;
  }
  .line {
    width: 100%;
    padding-bottom: 4px;
    border-bottom: 1px solid var(--border);
  }
  .button.add {
    color: var(--accent);
  }
</style>
