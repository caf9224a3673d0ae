<!-- Under the screen: the place in the list, what the last edit did, undo and redo, and the keys. -->
<script lang="ts">
  import Redo from '@lucide/svelte/icons/redo-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { count } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';
  import { saving } from '../../api/saving.svelte.ts';
  import type { Controls } from './shortcuts.ts';

  const { controls }: { controls: Controls } = $props();

  const review = $derived(controls.review);
  const failure = $derived(saving.failed.at(-1));
  const history = query('annotations.history', () => ({}), ['annotation']);
</script>

<div class="row small muted">
  {#if review.question && review.inSlice}
    <span class="place">Question {count(review.index + 1)} of {count(review.list.total ?? 0)}</span>
  {/if}
  <span class="grow truncate status" role="status">
    {#if saving.isBusy}Saving…{:else if failure}<span class="bad">
        Not saved: {failure.cause}
      </span>{:else}{review.status}{/if}
  </span>
  <span class="visually-hidden" aria-live="polite">
    {review.picked && review.question?.passage.text.slice(review.picked.start, review.picked.end)}
  </span>
  <span class="truncate" aria-hidden="true">
    {#if review.picked}
      <kbd>←</kbd> <kbd>→</kbd> word, with <kbd>Shift</kbd> the end, with <kbd>Ctrl</kbd> the start · <kbd>Esc</kbd> done
    {:else}
      <kbd>J</kbd> <kbd>K</kbd> question · <kbd>←</kbd> <kbd>→</kbd> answer · <kbd>A</kbd> accept · <kbd>S</kbd> select
    {/if}
  </span>
  <button class="button quiet" onclick={() => controls.open('keys')}>All keys <kbd>?</kbd></button>
  {#each [['undo', 'Undo', Undo], ['redo', 'Redo', Redo]] as const as [direction, name, Icon] (direction)}
    {const step = $derived(history.value?.[direction])}
    <button
      class="button icon"
      aria-label={name}
      title={step ? `${name}: ${step}` : name}
      disabled={!step}
      onclick={() => review.travel(direction)}
    >
      <Icon />
    </button>
  {/each}
</div>

<style>
  div {
    --control-height: 24px;
    flex: none;
    gap: 6px;
    padding: 2px 10px 2px 16px;
    border-top: 1px solid var(--border);
  }
  .place {
    flex: none;
    margin-right: 10px;
    font-variant-numeric: tabular-nums;
  }
  .status {
    min-width: 30%;
    color: var(--text);
  }
</style>
