<!-- A list of datasets, models or runs: the user's own, then, folded away, what experiments made. -->
<script lang="ts" generics="Item extends { id: number; experiment: string | null }">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import { count } from '../../src-main/present/wording.ts';

  interface Props {
    items: Item[];
    /** The ids of those that stay in sight while the rest is folded away. */
    chosen?: (number | null | undefined)[];
    unfolded?: boolean;
    row: Snippet<[Item]>;
  }
  let { items, chosen = [], unfolded = $bindable(false), row }: Props = $props();

  const own = $derived(items.filter(({ experiment }) => experiment === null));
  const made = $derived(items.filter(({ experiment }) => experiment !== null));
</script>

{#each own as item (item.id)}{@render row(item)}{/each}
{#if made.length > 0}
  <button type="button" class="fold row muted" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
    {#if unfolded}<ChevronDown />{:else}<ChevronRight />{/if}
    Made by experiments ({count(made.length)})
  </button>
  {#each made.filter(({ id }) => unfolded || chosen.includes(id)) as item (item.id)}{@render row(item)}{/each}
{/if}

<style>
  .fold {
    gap: 4px;
    width: 100%;
    padding: 7px 12px;
    font-weight: 500;
  }
  .fold:hover {
    background: var(--surface-sunken);
  }
</style>
