<script lang="ts">
  import { query } from '../../api/query.svelte.ts';
  import Passage from '../../components/Passage.svelte';

  const { id }: { id: number } = $props();

  const STATES = {
    unanswerable: 'The passage holds no answer.',
    unlabelled: 'No gold answer: it is neither scored nor trained on.',
  };
  const detail = query('datasets.question', () => ({ id }), ['dataset', 'annotation']);
</script>

{#if detail.value}
  {const { question, passage, corrected } = $derived(detail.value)}
  <article aria-label="Question">
    <header>
      <h3>{question.text}</h3>
      <p class="row wrap">
        {#if question.state === 'answered'}
          {#each question.answers as answer, i (i)}<span class="gold">{answer}</span>{/each}
        {:else}
          <span class="muted">{STATES[question.state]}</span>
        {/if}
        {#if corrected}<span class="badge">corrected</span>{/if}
      </p>
      <p class="muted small truncate">
        <code>{question.key}</code>
        · {[passage.domain, question.original && `generated from ${question.original}`, passage.title]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {#if question.note}<p class={['notice small', question.note.outcome === 'flagged' && 'warn']}>
          {question.note.message}
        </p>{/if}
    </header>
    {#key detail.value.id}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
      <div class="passage" role="group" aria-label="Passage" tabindex="0">
        <Passage text={passage.text} golds={question.spans} focus={question.spans.at(0)} />
      </div>
    {/key}
  </article>
{/if}

<style>
  article,
  header {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  header {
    flex: none;
    gap: 6px;
    max-height: 55%;
    padding: 10px 16px;
    overflow: auto;
    border-bottom: 1px solid var(--border);
  }
  header > * {
    flex: none;
  }
  h3 {
    font-size: 14px;
    overflow-wrap: anywhere;
  }
  .gold {
    padding: 0 6px;
    border-radius: 4px;
    background: var(--gold-soft);
    overflow-wrap: anywhere;
  }
  .passage {
    flex: 1;
    padding: 10px 16px;
    scroll-padding-block: 35%;
    overflow: auto;
  }
</style>
