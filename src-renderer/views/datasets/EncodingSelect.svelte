<!-- The encoding of a text file. The preview below it shows whether the letters come out right. -->
<script lang="ts">
  import { ENCODINGS } from '../../../src-main/contract/formats.ts';

  const { chosen = 'utf-8', onchange }: { chosen?: string; onchange(encoding: string): void } = $props();
</script>

<select bind:value={() => chosen, onchange}>
  {#each Object.entries(ENCODINGS) as [name, label] (name)}<option value={name}>{label} ({name})</option>{/each}
</select>
