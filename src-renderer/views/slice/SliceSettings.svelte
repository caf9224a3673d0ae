<!-- Which gold the scores go by, and when two answers count as the same. -->
<script lang="ts">
  import CaseSensitive from '@lucide/svelte/icons/case-sensitive';
  import type { Selection } from '../../../src-main/contract/slices.ts';
  import { selection } from '../../state/selection.svelte.ts';
</script>

{#if selection.runs.length > 1}
  <button
    type="button"
    class="button icon"
    aria-label="Ignore case, punctuation and articles when runs are compared"
    title="Ignore case, punctuation and articles when runs are compared"
    aria-pressed={selection.normalized}
    onclick={() => selection.change({ normalized: !selection.normalized })}
  >
    <CaseSensitive />
  </button>
{/if}
<select
  aria-label="Gold"
  title="The gold that answers are scored against"
  value={selection.gold}
  onchange={(event) => selection.change({ gold: event.currentTarget.value as Selection['gold'] })}
>
  <option value="imported">Imported gold</option>
  <option value="corrected">Corrected gold</option>
</select>
