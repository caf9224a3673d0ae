<!-- How a model was made: enough to make it again. -->
<script lang="ts">
  import type { DataUsed, Model } from '../../../src-main/contract/models.ts';
  import { count, plural } from '../../../src-main/present/wording.ts';

  const { model }: { model: Model } = $props();

  const HASH_SHOWN = 10;
  const describeData = ({ name, questions, fingerprint }: DataUsed): string =>
    `${name}, ${plural(questions, 'question')}, fingerprint ${fingerprint.slice(0, HASH_SHOWN)}`;

  const groups = $derived.by(() => {
    const { from, data, validation, settings: used, device, precision, version } = model.origin;
    const schedule = [
      used.warmup > 0 && `warm-up over ${Math.round(used.warmup * 100)}%`,
      used.decay === 'linear' && 'linear decay',
    ];
    return {
      'Made from': {
        'Starting model': from.kind === 'hub' ? `${from.name}, commit ${from.commit.slice(0, HASH_SHOWN)}` : from.name,
        'Training set': describeData(data),
        'Picked on': validation ? describeData(validation) : 'Nothing: the last checkpoint was kept',
        'No answer': model.abstains ? 'Trained to abstain' : 'Always answers',
        Device: `${device.toUpperCase()}, ${precision}, ${model.windowsPerSecond.toFixed(1)} windows a second`,
        Made: `${new Date(model.createdAt).toLocaleString()}, by Spanwise ${version}`,
      },
      Settings: {
        'Learning rate': [used.learningRate.toExponential(), ...schedule].filter(Boolean).join(', '),
        Length: `${used.maxSteps ? plural(used.maxSteps, 'step') : plural(used.epochs, 'epoch')} over ${count(model.windows)} windows, ${used.batchSize} a batch, seed ${used.seed}`,
        Layers: `${used.freeze} frozen, ${used.reinitLayers} re-initialised`,
        Regularisation: `Weight decay ${used.weightDecay}, ${used.clipNorm > 0 ? `clipping at ${used.clipNorm}` : 'no clipping'}`,
        Windows: `${used.windowLength} tokens, overlap ${used.overlap}, answers up to ${used.maxAnswerLength}`,
        Evaluation: validation
          ? `Every ${plural(used.evalEvery ?? 1, 'step')}${used.patience ? `, patience ${used.patience}` : ''}`
          : 'None',
      },
    };
  });
</script>

<div class="groups">
  {#each Object.entries(groups) as [title, facts] (title)}
    <section class="card">
      <h3>{title}</h3>
      <dl>
        {#each Object.entries(facts) as [label, text] (label)}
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
    grid-template-columns: repeat(auto-fit, minmax(320px, 1fr));
    gap: 16px;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 14px;
    margin: 0;
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
