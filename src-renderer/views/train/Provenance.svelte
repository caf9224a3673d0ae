<!-- How a model was made: enough to make it again. -->
<script lang="ts">
  import { trainingSettings } from '../../../src-main/contract/model-settings.ts';
  import type { DataUsed, Model } from '../../../src-main/contract/models.ts';
  import { kindOfDevice } from '../../../src-main/present/devices.ts';
  import { describeShape, describeTeaching } from '../../../src-main/present/models.ts';
  import { labelled } from '../../../src-main/present/settings.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';

  const { model }: { model: Model } = $props();

  const facts = query('models.inspect', () => (model.checkpoint ? { model: model.id } : null));
  const shape = $derived(facts.value?.shape);

  const HASH_SHOWN = 10;
  const describeData = ({ name, questions, fingerprint }: DataUsed): string =>
    `${name}, ${plural(questions, 'question')}, fingerprint ${fingerprint.slice(0, HASH_SHOWN)}`;

  const groups = $derived.by(() => {
    const { from, data, teaching, validation, settings: used, precision, version } = model.origin;
    const idle = [used.maxSteps && 'epochs', !validation && 'evalEvery', !validation && 'patience'];
    const inEffect = labelled(trainingSettings, used).filter(({ key }) => !idle.includes(key));
    return {
      'Made from': {
        'Starting model': from.kind === 'hub' ? `${from.name}, commit ${from.commit.slice(0, HASH_SHOWN)}` : from.name,
        ...(shape && { Network: `${describeShape(shape)}, windows of up to ${plural(shape.maxPositions, 'token')}` }),
        'Training set': describeData(data),
        ...(teaching && { 'Also learnt from': describeTeaching(teaching) }),
        'Picked on': validation && model.best ? describeData(validation) : 'Nothing: the last checkpoint was kept',
        'No answer': model.abstains
          ? 'Trained to abstain'
          : shape?.canAbstain
            ? 'May abstain, as its start does'
            : 'Always answers',
        Device: `${kindOfDevice(model.origin)}, ${precision}, ${plural(model.windows, 'window')} at ${model.windowsPerSecond.toFixed(1)} a second`,
        Made: `${new Date(model.createdAt).toLocaleString()}, by Spanwise ${version}`,
      },
      Settings: Object.fromEntries(inEffect.map(({ label, text }) => [label, text])),
    };
  });
</script>

<div class="groups">
  {#each Object.entries(groups) as [title, lines] (title)}
    <section class="card">
      <h3>{title}</h3>
      <dl class={{ paired: title === 'Settings' }}>
        {#each Object.entries(lines) as [label, text] (label)}
          <dt class="muted">{label}</dt>
          <dd>{text}</dd>
        {/each}
      </dl>
    </section>
  {/each}
</div>

<style>
  .groups {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(400px, 1fr));
    gap: 16px;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 14px;
    margin: 0;
  }
  .paired {
    grid-template-columns: repeat(2, auto minmax(max-content, 1fr));
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
