<!-- A dataset's passages by their sources, with how many questions were written on each. -->
<script lang="ts">
  import { VList, type VListHandle } from 'virtua/svelte';
  import { plural } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';

  interface Props {
    datasetId: number;
    writtenId?: number;
    /** The number of the open passage. */
    current: number;
    onpick(number: number): void;
  }
  const { datasetId, writtenId, current, onpick }: Props = $props();

  /** In pixels. */
  const ROW_HEIGHT = 52;
  /** Rows are loaded for the page in view and the one on either side. */
  const PAGE = 40;

  let search = $state('');
  let page = $state(0);
  let list = $state<VListHandle>();
  const near = query(
    'passages.list',
    () => ({ datasetId, writtenId, search, offset: Math.max(0, page - 1) * PAGE, limit: 3 * PAGE }),
    ['dataset'],
  );
  const total = $derived(near.value?.total ?? 0);
  const places = $derived(new Array<undefined>(total));

  $effect(() => {
    if (!search) list?.scrollToIndex(current - 1, { align: 'nearest' });
  });

  /** Enter opens the next passage that the search found. */
  function openNext({ key, isComposing }: KeyboardEvent): void {
    const rows = near.value?.rows ?? [];
    const next = rows.find(({ number }) => number > current) ?? rows.at(0);
    if (key === 'Enter' && !isComposing && next) onpick(next.number);
  }
</script>

<div class="passages">
  <input
    type="search"
    aria-label="Search passages"
    placeholder="Search passages and sources"
    maxlength="1000"
    data-find
    bind:value={search}
    oninput={() => (page = 0)}
    onkeydown={openNext}
  />
  {#if near.value && total > 0}
    {const { offset, rows } = $derived(near.value)}
    <VList
      bind:this={list}
      data={places}
      itemSize={ROW_HEIGHT}
      onscroll={(scrolled) => (page = Math.floor(scrolled / ROW_HEIGHT / PAGE))}
      role="group"
      aria-label="Passages"
      tabindex={0}
    >
      {#snippet children(_, index)}
        {const row = $derived(rows[index - offset])}
        <button
          class="list-item"
          style:height="{ROW_HEIGHT}px"
          tabindex="-1"
          aria-current={row?.number === current}
          onclick={() => row && onpick(row.number)}
        >
          <span class="row">
            <span class="grow truncate" title={row?.source}>{row ? row.source || `Passage ${row.number}` : '…'}</span>
            {#if row?.written}<span class="badge info" title={plural(row.written, 'question')}>{row.written}</span>{/if}
          </span>
          <span class="start small muted truncate" dir="auto">{row?.text.slice(0, 120)}</span>
        </button>
      {/snippet}
    </VList>
  {:else if near.value}
    <p class="muted">No passage holds that.</p>
  {/if}
</div>

<style>
  .passages {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    border-right: 1px solid var(--border);
  }
  input,
  p {
    margin: 8px 12px;
  }
  .list-item {
    padding-inline: 12px;
  }
  .start {
    display: block;
  }
</style>
