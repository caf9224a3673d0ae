<!-- A question's metadata on a line or two. A value leads to the questions that share it. -->
<script lang="ts">
  import type { Dataset } from '../../src-main/contract/datasets.ts';
  import { metaLabel, showMeta, type Metadata } from '../../src-main/domain/metadata.ts';
  import { termForValue } from '../../src-main/domain/query/meta.ts';

  interface Props {
    meta: Metadata;
    dataset: Dataset | undefined;
    onpick(term: string): void;
  }
  const { meta, dataset, onpick }: Props = $props();

  const SHOWN_AT_FIRST = 8;
  const fields = $derived(dataset?.metadata.filter(({ name }) => Object.hasOwn(meta, name)) ?? []);
  let showsAll = $state(false);
</script>

{#if fields.length > 0}
  <div class="row wrap small" role="group" aria-label="Metadata">
    {#each showsAll ? fields : fields.slice(0, SHOWN_AT_FIRST) as field (field.name)}
      {const { name } = $derived(field)}
      {const text = $derived(metaLabel(showMeta(meta[name])))}
      <button
        type="button"
        class="truncate"
        title="{name}: {text}&#10;List the questions with this value"
        onclick={() => onpick(termForValue(field, meta[name]))}
      >
        <span class="muted">{name}</span>
        <bdi>{text}</bdi>
      </button>
    {/each}
    {#if fields.length > SHOWN_AT_FIRST}
      <button type="button" class="link" onclick={() => (showsAll = !showsAll)}>
        {showsAll ? 'Fewer' : `${fields.length - SHOWN_AT_FIRST} more`}
      </button>
    {/if}
  </div>
{/if}

<style>
  div {
    flex: none;
    gap: 4px;
  }
  .truncate {
    max-width: min(100%, 320px);
    padding: 0 6px;
    border: 1px solid var(--border);
    border-radius: 4px;
  }
  .truncate:hover {
    border-color: var(--accent);
  }
</style>
