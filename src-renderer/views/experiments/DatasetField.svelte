<!-- A dataset of the workspace, or the catalogue entries that a file or a preset names. -->
<script lang="ts">
  import type { Dataset } from '../../../src-main/contract/datasets.ts';
  import type { DataRef } from '../../../src-main/contract/experiment-file.ts';
  import { showValue } from '../../../src-main/present/wording.ts';

  interface Props {
    label: string;
    /** What it means to choose none. */
    empty: string;
    datasets: Dataset[];
    value: DataRef | undefined;
  }
  let { label, empty, datasets, value = $bindable() }: Props = $props();

  const isElsewhere = $derived(value !== undefined && !datasets.some(({ name }) => name === value));
</script>

<label class="field">
  <span>{label}</span>
  <select bind:value={() => value ?? null, (chosen) => (value = chosen ?? undefined)}>
    <option value={null}>{empty}</option>
    {#if isElsewhere}<option {value}>{typeof value === 'object' ? 'Catalogue: ' : ''}{showValue(value)}</option>{/if}
    {#each datasets as { id, name } (id)}<option value={name}>{name}</option>{/each}
  </select>
</label>
