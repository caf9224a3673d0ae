<script lang="ts">
  import type { ExportedModel } from '../../../src-main/contract/model-export.ts';
  import { describeMeasuring, filesTable } from '../../../src-main/present/model-export.ts';
  import { call } from '../../api/index.ts';
  import PlainTable from '../../components/PlainTable.svelte';

  const { exported }: { exported: ExportedModel } = $props();
</script>

<div class="row">
  <span class="grow mono">{exported.folder}</span>
  <button type="button" class="button" onclick={() => call('desktop.reveal', { path: exported.folder })}>Show</button>
</div>
<PlainTable table={filesTable(exported.files)} />
{#if exported.measuredOn}<p class="muted small">{describeMeasuring(exported.measuredOn)}</p>{/if}
{#each exported.notes as note (note)}<p class="notice warn">{note}</p>{/each}

<style>
  .mono {
    overflow-wrap: anywhere;
  }
</style>
