<script lang="ts">
  import type { Dataset } from '../../../src-main/contract/datasets.ts';
  import type { SelectionInput } from '../../../src-main/contract/slices.ts';
  import { directionOf } from '../../../src-main/domain/language.ts';
  import { query } from '../../api/query.svelte.ts';
  import MetadataList from '../../components/MetadataList.svelte';
  import Passage from '../../components/Passage.svelte';
  import WrittenActions from '../documents/WrittenActions.svelte';

  interface Props {
    dataset: Dataset;
    selection: SelectionInput;
    id: number;
    onsearch(query: string): void;
  }
  const { dataset, selection, id, onsearch }: Props = $props();

  const STATES = {
    unanswerable: 'The passage holds no answer.',
    unlabelled: 'No gold answer: it is neither scored nor trained on.',
  };
  const detail = query('questions.detail', () => ({ selection, id }), ['dataset', 'annotation']);
</script>

{#if detail.value}
  {const question = $derived(detail.value)}
  {const { gold, passage, corrected } = $derived(question)}
  <article aria-label="Question">
    <header>
      <h3 dir={directionOf(question.text)}>{question.text}</h3>
      <p class="row wrap">
        {#if gold.state === 'answered'}
          {#each gold.answers as answer, i (i)}<span class="gold" dir={directionOf(answer)}>{answer}</span>{/each}
        {:else}
          <span class="muted">{STATES[gold.state]}</span>
        {/if}
        {#if corrected}<span class="badge">corrected</span>{/if}
      </p>
      {#if dataset.origin.kind === 'written' && question.domain === 'written' && !question.original}
        <WrittenActions {question} passage={passage.text} datasetId={dataset.id} />
      {/if}
      <p class="muted small truncate">
        <code>{question.key}</code>
        · {[question.domain, question.original && `generated from ${question.original}`, passage.title]
          .filter(Boolean)
          .join(' · ')}
      </p>
      <MetadataList meta={question.meta} {dataset} onpick={onsearch} />
      {#if question.importNote}<p class={['notice small', question.importOutcome === 'flagged' && 'warn']}>
          {question.importNote}
        </p>{/if}
    </header>
    {#key detail.value.id}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
      <div class="passage" role="group" aria-label="Passage" tabindex="0">
        <Passage text={passage.text} golds={gold.spans} focus={gold.spans.at(0)} />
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
