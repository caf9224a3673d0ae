<!-- Edits or deletes a written question from its dataset's page. -->
<script lang="ts">
  import type { AddedQuestion } from '../../../src-main/contract/annotations.ts';
  import type { PassageQuestion } from '../../../src-main/contract/documents.ts';
  import { call } from '../../api/index.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { route } from '../../state/route.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';
  import QuestionForm from './QuestionForm.svelte';
  import { Draft } from './draft.svelte.ts';

  const { question, passage, datasetId }: { question: PassageQuestion; passage: string; datasetId: number } = $props();

  const draft = new Draft(() => ({ passage, model: null }));
  let holder = $state<HTMLElement>();

  async function follow(done: string, before: number, { datasetId: after, dataset }: AddedQuestion): Promise<void> {
    const step = (await call('annotations.history', {})).undo;
    async function undo(): Promise<void> {
      if ((await call('annotations.history', {})).undo === step) await call('annotations.undo', {});
      else toasts.show('Something else has been changed since. Undo step by step in Compare.');
    }
    const message = after === before ? `${done}.` : `${done} in ${dataset}, a copy, since this dataset is in use.`;
    toasts.show(message, { label: 'Undo', run: () => void undo() });
    if (after !== before) route.go('datasets', { dataset: after });
  }

  async function save(): Promise<void> {
    const edit = { questionId: draft.editing!.id, question: draft.question, ...draft.gold };
    await follow('Saved', datasetId, await call('annotations.editQuestion', edit));
  }

  async function remove(): Promise<void> {
    await follow('Deleted', datasetId, await call('annotations.deleteQuestion', { questionId: question.id }));
  }
</script>

<span class="row small">
  <button class="link" onclick={() => draft.start(question)}>Edit…</button>
  <button class="link" onclick={remove}>Delete</button>
</span>

{#if draft.editing}
  <Dialog
    title="Edit a written question"
    submitLabel="Save"
    width={760}
    canSubmit={draft.isComplete}
    onsubmit={save}
    onclose={() => draft.start()}
  >
    <div class="stack" bind:this={holder}>
      <QuestionForm {draft} onsave={() => holder?.closest('form')?.requestSubmit()} />
    </div>
  </Dialog>
{/if}

<style>
  div {
    height: 420px;
  }
</style>
