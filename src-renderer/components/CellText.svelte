<!-- A table cell's words or figure, with its aside. One that has a tone is a badge. -->
<script lang="ts">
  import type { Cell } from '../../src-main/contract/table.ts';

  const { cell }: { cell: Cell } = $props();
</script>

<span class={[cell.tone && ['badge', cell.tone]]}>{cell.text}</span>
{#if cell.aside}<span class="muted small">{cell.aside}</span>{/if}
