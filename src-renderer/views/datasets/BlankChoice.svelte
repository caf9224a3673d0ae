<!-- What a file's blank answers mean. Shown when it has some, or is a table that may have some further down. -->
<script lang="ts">
  import type { FilePreview } from '../../../src-main/contract/datasets.ts';
  import { blankState, type BlankState } from '../../../src-main/contract/formats.ts';
  import { plural } from '../../../src-main/present/wording.ts';

  interface Props {
    file: Extract<FilePreview, { holds: 'dataset' }>;
    chosen?: BlankState;
    onchange(chosen?: BlankState): void;
  }
  const { file, chosen, onchange }: Props = $props();

  const found = $derived(file.blanks.unlabelled + file.blanks.unanswerable);
  const states = $derived(blankState.options.filter((state) => file.blanks[state] > 0));
  /** What becomes of them without a choice, where that is one thing. */
  const usual = $derived(states.length === 1 ? states[0] : undefined);
  const isShown = $derived(file.table ? Boolean(file.table.columns.answer) && (found > 0 || !file.isWhole) : found > 0);
</script>

{#if isShown}
  <label class="field">
    <span>Blank answers</span>
    <select bind:value={() => chosen ?? usual, onchange}>
      {#if !usual}<option value={undefined}>Unlabelled, but an empty list of answers is unanswerable</option>{/if}
      <option value="unlabelled">Unlabelled: neither scored nor trained on</option>
      <option value="unanswerable">Unanswerable: a model should give no answer</option>
    </select>
    <small>
      {file.isWhole ? 'The file has' : 'The start of the file has'}
      {found === 0 ? 'none' : plural(found, 'blank answer')}.
    </small>
  </label>
{/if}
