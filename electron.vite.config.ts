import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import manifest from './package.json' with { type: 'json' };

export default defineConfig({
  main: {
    build: {
      externalizeDeps: { include: Object.keys(manifest.optionalDependencies) },
      rollupOptions: {
        input: {
          desktop: 'src-main/desktop/main.ts',
          host: 'src-main/desktop/host.ts',
          worker: 'src-main/worker/main.ts',
          parquet: 'src-main/formats/tables/parquet-thread.ts',
          workbook: 'src-main/formats/tables/xlsx-thread.ts',
          document: 'src-main/formats/documents/thread.ts',
          cli: 'src-main/cli/main.ts',
        },
        // Beside the entries, where paths.ts expects every bundle to be.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload must be one CommonJS file.
      rollupOptions: { input: 'src-main/preload/index.ts', output: { format: 'cjs', entryFileNames: 'index.cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: false })],
    build: { assetsInlineLimit: 0, rollupOptions: { input: 'src-renderer/index.html' } },
  },
});
