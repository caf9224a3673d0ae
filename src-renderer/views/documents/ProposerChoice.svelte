<!-- Says which model proposes answers, and why none does. Nothing is downloaded unasked. -->
<script lang="ts">
  import { DEFAULT_MODEL, type ModelRef } from '../../../src-main/contract/models.ts';
  import { shortName } from '../../../src-main/present/models.ts';
  import { bytes } from '../../../src-main/present/wording.ts';
  import { runJob } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import { jobs } from '../../state/jobs.svelte.ts';
  import ModelField from '../train/ModelField.svelte';
  import { proposer } from './proposer.svelte.ts';

  /** `ready` is set to the model once it can answer. */
  let { ready = $bindable() }: { ready: ModelRef | null } = $props();

  const { model } = $derived(proposer);
  const runtime = query('runtime.describe', () => ({}), ['device']);
  const download = $derived(
    jobs.unfinished('download-model').find(({ input }) => (input as { model: ModelRef }).model === model),
  );
  const facts = query('models.inspect', () => (model === null || download ? null : { model }), ['model']);
  const models = query('models.list', () => ({}), ['model']);
  const name = $derived(models.value?.find(({ id }) => id === model)?.name ?? shortName(String(model)));
  let choosing = $state<ModelRef | null>(null);

  $effect(() => {
    ready = facts.value?.isHere && runtime.value?.available !== false ? model : null;
  });
</script>

<div class="row small muted">
  {#if download}
    <div class="grow"><JobProgress job={download} /></div>
  {:else if model === null}
    <span class="truncate">No model proposes answers.</span>
  {:else if runtime.value?.available === false}
    <span class="truncate">No model can run here, so mark the answers yourself.</span>
  {:else if facts.error || (ready && proposer.problem)}
    {const problem = $derived(facts.error?.message ?? proposer.problem)}
    <span class="truncate warn" role="alert" title={problem}>{problem}</span>
  {:else if facts.value?.isHere}
    <span class="truncate">{name} proposes answers.</span>
  {:else if facts.value}
    <span class="truncate">{name} can propose answers.</span>
    <button class="link" onclick={() => runJob('download-model', { model })}>
      Download{facts.value.shape ? ` (${bytes(facts.value.shape.bytes)})` : ''}
    </button>
  {/if}
  <button class="link" onclick={() => (choosing = model ?? DEFAULT_MODEL)}>Choose a model…</button>
  {#if ready}<button class="link" onclick={() => (proposer.model = null)}>Use none</button>{/if}
</div>

{#if choosing !== null}
  <Dialog
    title="The model that proposes answers"
    submitLabel="Use"
    onsubmit={() => Object.assign(proposer, { model: choosing, problem: '' })}
    onclose={() => (choosing = null)}
  >
    <ModelField bind:value={choosing} />
  </Dialog>
{/if}

<style>
  .link {
    flex: none;
  }
</style>
