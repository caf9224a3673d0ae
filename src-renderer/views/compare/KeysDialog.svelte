<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';
  import { SHORTCUTS } from './shortcuts.ts';

  const { onclose }: { onclose(): void } = $props();

  const command = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';
</script>

<Dialog title="Keys" width={980} {onclose}>
  <div class="groups">
    {#each Object.entries(SHORTCUTS) as [title, shortcuts] (title)}
      <section>
        <h3>{title}</h3>
        {#each shortcuts as { keys, shown, help } (help)}
          <p class="row small">
            <span class="grow">{help}</span>
            {#each (shown ?? keys).slice(0, 2) as key (key)}<kbd>{key.replace('Ctrl', command)}</kbd>{/each}
          </p>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 280px;
    column-gap: 32px;
  }
  section {
    padding-bottom: 14px;
    break-inside: avoid;
  }
  p {
    gap: 3px;
    margin-top: 4px;
  }
  kbd {
    white-space: nowrap;
  }
</style>
