<!-- The words that `after` drops from and adds to `before`: struck out and underlined, not only coloured. -->
<script lang="ts">
  import { directionOf } from '../../src-main/domain/language.ts';
  import { wordSpans } from '../../src-main/domain/words.ts';
  import { diffWords } from './word-diff.ts';

  interface Props {
    before: string;
    after: string;
    /** Leaves out the middle of long stretches that are the same. */
    brief?: boolean;
  }
  const { before, after, brief = false }: Props = $props();

  function shorten(same: string): string {
    const words = brief ? wordSpans(same) : [];
    return words.length > 6 ? `${same.slice(0, words[2].start)}… ${same.slice(words.at(-2)!.start)}` : same;
  }

  const parts = $derived(diffWords(before, after));
</script>

<!-- prettier-ignore -->
<span dir={directionOf(`${before} ${after}`)}>{#each parts as { value, added, removed }, index (index)}{#if added}<ins>{value}</ins>{:else if removed}<del>{value}</del>{:else}{shorten(value)}{/if}{/each}</span>

<style>
  span {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  /* Each is read by itself: a number that goes must not run into the one that comes. */
  ins,
  del {
    unicode-bidi: isolate;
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
