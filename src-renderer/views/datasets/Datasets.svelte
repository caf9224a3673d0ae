<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { count, plural } from '../../../src-main/present/wording.ts';
  import EmptyState from '../../components/EmptyState.svelte';
  import ItemList from '../../components/ItemList.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import { imports } from '../../state/imports.svelte.ts';
  import { jobs } from '../../state/jobs.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import CatalogueDialog from './CatalogueDialog.svelte';
  import DatasetPage from './DatasetPage.svelte';
  import ImportDialog from './ImportDialog.svelte';

  const datasets = $derived(selection.datasets);
  const chosen = $derived(
    datasets.find(({ id }) => id === route.id('dataset')) ?? selection.ownDatasets.at(0) ?? datasets.at(0),
  );
  const runsByDataset = $derived(Map.groupBy(selection.allRuns, ({ datasetId }) => datasetId));
  const arriving = $derived(jobs.unfinished('datasets.import', 'datasets.fetch', 'datasets.split'));
  let showsCatalogue = $state(false);
</script>

{#snippet actions()}
  <button class="button" onclick={() => (showsCatalogue = true)}><Download />Public datasets…</button>
  <button class="button primary" onclick={() => imports.pick()}><FolderOpen />Import…</button>
{/snippet}

<div class="screen">
  <header class="toolbar">
    <h1 class="grow">Datasets</h1>
    {@render actions()}
  </header>
  {#if chosen || arriving.length > 0}
    <div class="split">
      <aside aria-label="Datasets">
        <ItemList items={datasets} chosen={[chosen?.id]}>
          {#snippet row({ id, name, questions, current, generated, flagged })}
            {const runs = $derived(selection.ownRuns.filter(({ datasetId }) => datasetId === id).length)}
            <button
              class="list-item"
              aria-current={id === chosen?.id}
              onclick={() => route.go('datasets', { dataset: id })}
            >
              <span class="row">
                <span class="name grow truncate" title={name}>{name}</span>
                {#if flagged > 0}<span class="badge warn">{count(flagged)} flagged</span>{/if}
                {#if generated > 0}<span class="badge">augmented</span>{/if}
                {#if current.labelled === 0}<span class="badge">unlabelled</span>{/if}
              </span>
              <span class="muted small">{plural(questions, 'question')}{runs ? ` · ${plural(runs, 'run')}` : ''}</span>
            </button>
          {/snippet}
        </ItemList>
        {#each arriving as job (job.id)}
          <div class="arriving"><JobProgress {job} /></div>
        {/each}
      </aside>
      {#if chosen}
        {#key chosen.id}<DatasetPage dataset={chosen} runs={runsByDataset.get(chosen.id) ?? []} />{/key}
      {/if}
    </div>
  {:else if selection.loaded}
    <EmptyState
      title="No dataset yet"
      text="Drop files anywhere on this window, or choose Import. Spanwise reads SQuAD, MRQA, Hugging Face rows, Label Studio and Haystack exports, and CSV, TSV or Excel tables."
    />
  {/if}
</div>

{#if imports.paths.length > 0}
  {#key imports.paths}
    <ImportDialog paths={imports.paths} shownId={chosen?.id} onclose={() => (imports.paths = [])} />
  {/key}
{/if}
{#if showsCatalogue}<CatalogueDialog onclose={() => (showsCatalogue = false)} />{/if}

<style>
  .split > aside {
    width: 250px;
  }
  .name {
    font-weight: 500;
  }
  .arriving {
    padding: 8px 16px;
    border-bottom: 1px solid var(--border);
  }
</style>
