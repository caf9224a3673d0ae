<!-- A passage with its gold spans marked. -->
<script lang="ts">
  import type { Span } from '../../src-main/qa/types.ts';

  const { text, golds = [] }: { text: string; golds?: Span[] } = $props();

  const pieces = $derived.by(() => {
    const cuts = [0, text.length, ...golds.flatMap(({ start, end }) => [start, end])].toSorted((a, b) => a - b);
    return cuts
      .slice(1)
      .map((end, index) => ({ start: cuts[index], end }))
      .filter(({ start, end }) => start < end)
      .map((piece) => ({ ...piece, isGold: golds.some(({ start, end }) => start <= piece.start && piece.end <= end) }));
  });
</script>

<p class="prose">{#each pieces as { start, end, isGold } (start)}{#if isGold}<mark>{text.slice(start, end)}</mark>{:else}{text.slice(start, end)}{/if}{/each}</p>

<style>
  mark {
    border-radius: 2px;
    background: var(--gold-soft);
    color: inherit;
    box-shadow: 0 0 0 1px var(--gold);
  }
</style>
