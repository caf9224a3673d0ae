<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { toasts, type Toast } from '../../state/toasts.svelte.ts';

  function act(toast: Toast): void {
    toasts.dismiss(toast);
    toast.action?.run();
  }
</script>

<section class="stack" aria-label="Messages" aria-live="polite">
  {#each toasts.all as toast (toast)}
    <div class={['toast row', { error: toast.isError }]} role={toast.isError ? 'alert' : undefined}>
      <span class="grow">{toast.message}</span>
      {#if toast.action}<button class="button" onclick={() => act(toast)}>{toast.action.label}</button>{/if}
      <button class="button icon" aria-label="Dismiss" onclick={() => toasts.dismiss(toast)}><X /></button>
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    z-index: 10;
    right: 16px;
    bottom: 38px;
    width: 420px;
  }
  .toast {
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--border-strong);
    border-radius: 8px;
    background: var(--surface);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
  .error {
    border-color: var(--bad);
    background: var(--bad-soft);
  }
</style>
