<!-- How often each tag occurs in the slice, per run. Every count is a link to its questions. -->
<script lang="ts">
  import { count } from '../../../src-main/contract/wording.ts';
  import { term } from '../../../src-main/qa/query/syntax.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';
  import RunMark from '../../components/RunMark.svelte';
  import { selection } from '../../state/selection.svelte.ts';

  const { onclose }: { onclose(): void } = $props();

  const MEASURES = { onAnswer: 'Tagged answers', wrong: 'Wrong answers to tagged questions' };

  let measure = $state<keyof typeof MEASURES>('onAnswer');
  const counts = query('annotations.tagCounts', () => selection.current && { selection: selection.current }, [
    'annotation',
  ]);
  const used = $derived(
    counts.value?.filter(({ questions }) => questions > 0).sort((a, b) => b.questions - a.questions),
  );

  function show(terms: string[]): void {
    selection.narrow('compare', ...terms);
    onclose();
  }
</script>

{#snippet cell(value: number, terms: string[])}
  <td class="number">
    {#if value > 0}
      <button type="button" class="link" onclick={() => show(terms)}>{count(value)}</button>
    {:else}
      <span class="muted">0</span>
    {/if}
  </td>
{/snippet}

<Dialog title="Tag counts in this slice" width={Math.max(560, 400 + 130 * selection.runs.length)} {onclose}>
  {#if counts.error}
    <p class="notice bad">{counts.error.message}</p>
  {:else if used?.length === 0}
    <p class="muted">Nothing in this slice has a tag yet. The keys 1 to 9 and T tag the open question.</p>
  {:else if used}
    {#if selection.runs.length > 0}
      <div class="row">
        <span class="muted">For each run, count</span>
        <div class="segmented">
          {#each Object.entries(MEASURES) as [key, label] (key)}
            <button type="button" aria-pressed={measure === key} onclick={() => (measure = key as typeof measure)}>
              {label}
            </button>
          {/each}
        </div>
      </div>
    {/if}
    <table>
      <thead>
        <tr>
          <th>Tag</th>
          <th class="number" title="With the tag on the question or on any answer">Questions</th>
          <th class="number">On the question</th>
          {#each selection.runs as { id, name }, index (id)}
            <th class="number truncate" title={name}><RunMark {index} /> {name}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each used as tag (tag.id)}
          <tr>
            <th scope="row" title={tag.description}>{tag.name}</th>
            {@render cell(tag.questions, [term('tag', tag.name)])}
            {@render cell(tag.onQuestion, [term('qtag', tag.name)])}
            {#each selection.runs as { id, name }, index (id)}
              {@render cell(
                tag[measure][index],
                measure === 'wrong'
                  ? [term('tag', tag.name), term('wrong', name)]
                  : [term('tag', tag.name, { runs: [name] })],
              )}
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</Dialog>

<style>
  .truncate {
    max-width: 150px;
  }
  .link {
    min-width: 24px;
  }
</style>
