<script lang="ts">
  import Tags from '@lucide/svelte/icons/tags';
  import { describeImport } from '../../../src-main/present/annotations.ts';
  import { call } from '../../api/index.ts';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';
  import type { Controls } from './shortcuts.ts';

  const { controls }: { controls: Controls } = $props();

  const filters = [{ name: 'Annotations', extensions: ['json'] }];
  let menu: HTMLElement;

  async function exportAnnotations(): Promise<void> {
    const { id, name } = selection.dataset!;
    const title = 'Export annotations';
    const file = await call('desktop.pickSavePath', { title, filters, name: `${name}-annotations.json` });
    if (file) toasts.saved((await call('annotations.export', { datasetId: id, file })).file);
  }

  async function importAnnotations(): Promise<void> {
    const datasetId = selection.dataset!.id;
    const [file] = await call('desktop.pickFiles', { title: 'Import annotations', filters });
    if (!file) return;
    const [done, ...leftOut] = describeImport(await call('annotations.import', { datasetId, file }));
    toasts.show(done);
    for (const line of leftOut) toasts.error(new Error(line));
  }

  const items = $derived([
    {
      label: 'Tag counts in Report',
      run: () => route.go('report', { ...route.params, tab: 'tags' }),
      off: controls.review.blind,
    },
    { label: 'Tag the slice…', run: () => controls.open('tag-slice'), off: !controls.review.question },
    { label: 'Edit the tags…', run: () => controls.open('taxonomy') },
    { label: 'New question…', run: () => controls.open('question') },
    { label: 'Export annotations…', run: exportAnnotations },
    { label: 'Import annotations…', run: importAnnotations },
  ]);
</script>

<button class="button" popovertarget="annotation-menu"><Tags /> Annotations</button>
<div id="annotation-menu" class="popover" popover bind:this={menu}>
  {#each items as { label, run, off } (label)}
    <button
      class="menu-item"
      disabled={off}
      onclick={() => {
        menu.hidePopover();
        controls.focus('list');
        void run();
      }}
    >
      {label}
    </button>
  {/each}
</div>
