<!-- A file's first questions as they will be imported. -->
<script lang="ts">
  import { directionOf } from '../../../src-main/domain/language.ts';
  import type { NotedQuestion } from '../../../src-main/domain/types.ts';

  const { examples }: { examples: (NotedQuestion & { passage: string })[] } = $props();
</script>

{#each examples as { text, passage, spans: [span], answers, note }, i (i)}
  <div class="example">
    <p class="row">
      <span class="truncate" dir={directionOf(text)}>{text}</span>
      {#if answers.length === 0}<span class="badge">no answer given</span>{/if}
      {#if note}<span class={['badge', note.outcome === 'flagged' && 'warn']} title={note.message}>
          {note.outcome}
        </span>{/if}
    </p>
    <p class="muted small" dir={directionOf(passage)}>
      {#if span}
        {passage.slice(0, span.start)}<mark>{passage.slice(span.start, span.end)}</mark>{passage.slice(span.end)}
      {:else}
        {passage}
      {/if}
    </p>
  </div>
{/each}

<style>
  .example {
    padding-left: 10px;
    border-left: 2px solid var(--border);
    overflow-wrap: anywhere;
  }
  mark {
    border-radius: 2px;
    background: var(--gold-soft);
    color: var(--text);
    box-shadow: 0 0 0 1px var(--gold);
  }
</style>
