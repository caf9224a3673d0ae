<!-- A file's first predictions as they will be imported. -->
<script lang="ts">
  import type { FilePreview } from '../../../src-main/contract/datasets.ts';
  import { directionOf } from '../../../src-main/domain/language.ts';
  import { score } from '../../../src-main/present/wording.ts';

  const { examples }: Pick<Extract<FilePreview, { holds: 'predictions' }>, 'examples'> = $props();
</script>

<ul class="small" aria-label="First answers">
  {#each examples as { name, text, confidence }, i (i)}
    <li class="row">
      <span class="muted truncate" dir={directionOf(name)}>{name}</span>
      {#if text === ''}<span class="badge">no answer</span>{:else}<span class="truncate" dir={directionOf(text)}>
          {text}
        </span>{/if}
      {#if confidence !== null}<span class="number muted">{score(100 * confidence)}%</span>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0 0 0 10px;
    border-left: 2px solid var(--border);
  }
</style>
