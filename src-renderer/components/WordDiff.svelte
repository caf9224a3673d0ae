<!-- The words that `after` drops from and adds to `before`: struck out and underlined, not only coloured. -->
<script lang="ts">
  import { diffWordsWithSpace } from 'diff';

  interface Props {
    before: string;
    after: string;
    /** Leaves out the middle of long stretches that are the same. */
    brief?: boolean;
  }
  const { before, after, brief = false }: Props = $props();

  function shorten(same: string): string {
    const words = same.split(/(?<=\S\s)/);
    return brief && words.length > 6 ? `${words.slice(0, 2).join('')}… ${words.slice(-2).join('')}` : same;
  }

  /** Texts that differ by more tokens than this are shown whole, which is quick and as readable. */
  const MOST_EDITS = 1000;
  const parts = $derived(
    diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ],
  );
</script>

<!-- prettier-ignore -->
<span>{#each parts as { value, added, removed }, index (index)}{#if added}<ins>{value}</ins>{:else if removed}<del>{value}</del>{:else}{shorten(value)}{/if}{/each}</span>

<style>
  span {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  ins {
    background: var(--good-soft);
    color: var(--good);
  }
  del {
    background: var(--bad-soft);
    color: var(--bad);
  }
</style>
