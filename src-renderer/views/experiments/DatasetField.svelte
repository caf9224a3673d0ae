<!-- A dataset of the workspace, or public ones that the experiment will fetch. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { CATALOGUE } from '../../../src-main/contract/catalogue.ts';
  import type { DataRef } from '../../../src-main/contract/experiment-file.ts';
  import { showData } from '../../../src-main/present/experiment-plan.ts';
  import { count } from '../../../src-main/present/wording.ts';
  import ItemSelect from '../../components/ItemSelect.svelte';
  import Mistake from '../../components/Mistake.svelte';
  import { selection } from '../../state/selection.svelte.ts';

  interface Props {
    label: string;
    /** Leaves the label to screen readers. */
    bare?: boolean;
    /** What it means to choose none. */
    empty: string;
    mistake: string | undefined;
    value: DataRef | undefined;
  }
  let { label, bare = false, empty, mistake, value = $bindable() }: Props = $props();

  /** No dataset's name is empty. */
  const PUBLIC = '';
  const id = $props.id();
  const keys = $derived(typeof value === 'object' ? value.catalogue : undefined);
  const choice = $derived(typeof value === 'object' ? PUBLIC : (value ?? null));
  const isUnknown = $derived(typeof value === 'string' && !selection.datasets.some(({ name }) => name === value));

  function choose(chosen: string | null): void {
    value = chosen === PUBLIC ? { catalogue: [] } : (chosen ?? undefined);
  }

  function toggle(toggled: string): void {
    const all = CATALOGUE.map(({ key }) => key);
    value = { catalogue: all.filter((key) => keys!.includes(key) !== (key === toggled)) };
  }
</script>

<div class="field">
  <span class={{ 'visually-hidden': bare }}><label for={id}>{label}</label></span>
  <ItemSelect {id} items={selection.datasets} toValue={({ name }) => name} bind:value={() => choice, choose}>
    {#snippet before()}
      <option value={null}>{empty}</option>
      {#if isUnknown}<option value={choice}>{choice}</option>{/if}
    {/snippet}
    {#snippet after()}<option value={PUBLIC}>Public datasets…</option>{/snippet}
  </ItemSelect>
  {#if value && keys}
    <button type="button" class="button" popovertarget="{id}-public" title={showData(value)}>
      <span class="visually-hidden">{label}:</span>
      <span class="truncate grow">{showData(value) || 'Choose…'}</span><ChevronDown />
    </button>
    <div id="{id}-public" class="popover" popover="auto" role="group" aria-label="Public datasets">
      {#each CATALOGUE as { key, title, part, questions, licence } (key)}
        <label class="menu-item" title="Licence: {licence}">
          <input type="checkbox" checked={keys.includes(key)} onchange={() => toggle(key)} />
          <span class="grow">{title} {part}</span>
          <span class="muted small number">{count(questions)}</span>
        </label>
      {/each}
    </div>
  {/if}
  <Mistake problem={mistake} />
</div>

<style>
  .button {
    font-weight: 400;
  }
</style>
