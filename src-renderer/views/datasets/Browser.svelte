<!-- A dataset's questions: a searchable virtual list, and the chosen one in its passage. -->
<script lang="ts">
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { Dataset, QuestionFilter } from '../../../src-main/contract/datasets.ts';
  import { count, plural } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';
  import EmptyState from '../../components/EmptyState.svelte';
  import { isForField } from '../../state/keys.ts';
  import QuestionDetail from './QuestionDetail.svelte';

  const { dataset }: { dataset: Dataset } = $props();

  /** In pixels. */
  const ROW_HEIGHT = 52;
  /** Rows are loaded for the page in view and the one on either side. */
  const PAGE = 60;
  const KINDS = ['answered', 'unanswerable', 'unlabelled', 'repaired', 'flagged'] as const;

  let search = $state('');
  let domain = $state<string>();
  let only = $state<QuestionFilter['only']>();
  let page = $state(0);
  let pickedId = $state<number>();
  let list = $state<VListHandle>();

  const sizes = $derived({
    ...dataset,
    ...dataset.current,
    answered: dataset.current.labelled - dataset.current.unanswerable,
  });
  const kinds = $derived(KINDS.filter((kind) => sizes[kind] > 0 && sizes[kind] < dataset.questions));
  const found = query('datasets.find', () => ({ datasetId: dataset.id, search, domain, only }), [
    'dataset',
    'annotation',
  ]);
  const ids = $derived(found.value ?? []);
  const near = query(
    'datasets.questions',
    () => ({ ids: ids.slice(Math.max(0, page - 1) * PAGE, (page + 2) * PAGE) }),
    ['dataset', 'annotation'],
  );
  const rows = $derived(new Map(near.value?.map((row) => [row.id, row])));
  const place = $derived(Math.max(0, ids.indexOf(pickedId ?? 0)));

  function pick(index: number): void {
    const within = Math.min(Math.max(index, 0), ids.length - 1);
    pickedId = ids[within];
    list?.scrollToIndex(within, { align: 'nearest' });
  }

  function move(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    const target = event.target as Element;
    const isFromSearch = target.matches('[data-find]') && event.key.startsWith('Arrow');
    if (!(event.key in steps) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!isFromSearch && (isForField(event) || target.closest('article'))) return;
    event.preventDefault();
    pick(place + steps[event.key]);
  }
</script>

<svelte:window onkeydown={move} />

<section class="browser" aria-label="Browse">
  <div class="row filters">
    <input
      class="grow"
      type="search"
      aria-label="Search"
      placeholder="Search questions, answers, passages and ids"
      maxlength="1000"
      data-find
      bind:value={search}
    />
    {#if dataset.domains.length > 1}
      <select aria-label="Domain" bind:value={domain}>
        <option value={undefined}>All domains</option>
        {#each dataset.domains as { name, questions } (name)}<option value={name}>
            {name} ({count(questions)})
          </option>{/each}
      </select>
    {/if}
    {#if kinds.length > 0}
      <select aria-label="Show" bind:value={only}>
        <option value={undefined}>All questions</option>
        {#each kinds as kind (kind)}<option value={kind}>Only {kind} ({count(sizes[kind])})</option>{/each}
      </select>
    {/if}
    <span class="total muted small number" role="status">
      {found.value ? plural(ids.length, 'question') : 'Loading…'}
    </span>
  </div>
  {#if ids.length > 0}
    <div class="panes">
      <div class="list">
        <VList
          bind:this={list}
          data={ids}
          itemSize={ROW_HEIGHT}
          onscroll={(offset) => (page = Math.floor(offset / ROW_HEIGHT / PAGE))}
          role="group"
          aria-label="Questions"
          tabindex={0}
        >
          {#snippet children(id, index)}
            {const row = $derived(rows.get(id))}
            <button
              class="list-item"
              style:height="{ROW_HEIGHT}px"
              tabindex="-1"
              aria-current={index === place}
              onclick={() => (pickedId = id)}
            >
              <span class="question truncate">{row?.text ?? '…'}</span>
              {#if row}
                <span class="row small muted">
                  <span class="grow truncate">{row.state === 'answered' ? row.answers.join(' · ') : row.state}</span>
                  {#if row.outcome}<span class={['badge', row.outcome === 'flagged' && 'warn']}>
                      {row.outcome}
                    </span>{/if}
                  {#if dataset.domains.length > 1}<span class="domain truncate">{row.domain}</span>{/if}
                </span>
              {/if}
            </button>
          {/snippet}
        </VList>
      </div>
      <QuestionDetail id={ids[place]} />
    </div>
  {:else if found.value}
    <EmptyState title="No question matches" text="Search for other words, or widen the filters." />
  {/if}
</section>

<style>
  .browser {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 260px;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: 8px;
  }
  .filters {
    padding: 8px 12px;
    border-bottom: 1px solid var(--border);
  }
  select {
    max-width: 220px;
  }
  .total {
    min-width: 96px;
  }
  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 2fr) minmax(0, 3fr);
    min-height: 0;
  }
  .list {
    border-right: 1px solid var(--border);
  }
  .list-item {
    padding-inline: 12px;
  }
  .question {
    display: block;
  }
  .domain {
    max-width: 40%;
  }
</style>
