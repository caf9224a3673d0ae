<!-- What was left out of a set of passages, and why. -->
<script lang="ts">
  import type { DocumentNote } from '../../../src-main/contract/datasets.ts';
  import { plural } from '../../../src-main/present/wording.ts';

  const { notes, createdAt }: { notes: DocumentNote[]; createdAt: number } = $props();

  /** After this, the causes have been read, and the room is for writing. */
  const OPEN_FOR_MS = 60_000;

  const leftOut = $derived(notes.reduce((sum, note) => sum + note.leftOut, 0));
  const inPart = $derived(notes.filter((note) => note.leftOut === 0).length);
</script>

{#if notes.length > 0}
  <details class="notice warn" open={Date.now() - createdAt < OPEN_FOR_MS}>
    <summary>
      {leftOut > 0 ? `${plural(leftOut, 'file was', 'files were')} left out.` : ''}
      {inPart > 0 ? `${plural(inPart, 'file was', 'files were')} read in part.` : ''}
    </summary>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <p class="small" role="group" aria-label="Causes" tabindex="0">{notes.map(({ message }) => message).join('\n')}</p>
  </details>
{/if}

<style>
  details {
    flex: none;
    white-space: normal;
  }
  summary {
    color: inherit;
  }
  p {
    max-height: 20vh;
    overflow: auto;
    white-space: pre-line;
  }
</style>
