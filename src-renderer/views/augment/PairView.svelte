<!-- An original and its variant side by side, with the edits and the answer marked in both. -->
<script lang="ts">
  import type { VariantPair } from '../../../src-main/contract/augment.ts';
  import Passage from '../../components/Passage.svelte';
  import { pairRows, type PairRow } from './pair-rows.ts';

  /** `brief` shows the answer's surroundings and, if nothing there changed, the first edit. */
  const { pair, brief = false }: { pair: VariantPair; brief?: boolean } = $props();
  const { original, variant, edits } = $derived(pair);

  let opened = $state<string>();
  const questionRows = $derived(
    pairRows({ text: original.question, spans: [] }, { text: variant.question, spans: [] }, edits.question),
  );
  const rows = $derived(
    pairRows(
      { text: original.passage, spans: original.spans },
      { text: variant.passage, spans: variant.spans },
      edits.passage,
    ),
  );
  const firstEdited = $derived(
    rows.find((row) => row.isEdited && row.hasAnswer) ?? rows.find((row) => row.isEdited) ?? rows[0],
  );
  const isShown = (row: PairRow): boolean =>
    opened === variant.key || row.hasAnswer || row === firstEdited || (!brief && row.isEdited);
</script>

{#snippet sides({ before, after }: PairRow, kind: string)}
  <div class={['before', kind]}><Passage text={before.text} highlights={before.highlights} /></div>
  <div class={['after', kind]}><Passage text={after.text} highlights={after.highlights} /></div>
{/snippet}

<div class="pair">
  <span class="before small muted">Original{pair.state === 'answered' ? '' : ` (${pair.state})`}</span>
  <span class="after small muted">Variant</span>
  {#each questionRows as row, index (index)}{@render sides(row, 'question')}{/each}
  {#each rows as row, index (index)}
    {#if isShown(row)}
      {@render sides(row, 'passage')}
    {:else if index === 0 || isShown(rows[index - 1])}
      <button type="button" class="more small muted" onclick={() => (opened = variant.key)}>
        Show the whole passage
      </button>
    {/if}
  {/each}
</div>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  .before {
    padding: 3px 16px 3px 0;
  }
  .after {
    padding: 3px 0 3px 16px;
    border-left: 1px solid var(--border);
  }
  .question {
    padding-bottom: 8px;
    font-weight: 600;
  }
  .pair :global(mark.bad) {
    text-decoration: line-through var(--bad);
  }
  .pair :global(mark.good) {
    text-decoration: underline 2px var(--good);
    text-underline-offset: 3px;
  }
  .pair :global(mark.info) {
    text-decoration: underline dotted var(--accent);
    text-underline-offset: 3px;
  }
  .more {
    grid-column: 1 / -1;
    margin: 3px 0;
    border-radius: 4px;
    background: var(--surface-sunken);
    text-align: center;
  }
  .more:hover {
    background: var(--surface-hover);
  }
</style>
