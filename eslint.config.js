import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The import rules of docs/architecture.md: who may import what. */
const boundaries = [
  { regex: '^@tensorflow/', from: ['model'] },
  { regex: '^better-sqlite3$', from: ['store'] },
  { regex: '^electron(/|$)', from: ['desktop', 'preload'] },
  { regex: '^node:', notFrom: ['contract', 'domain', 'present', 'renderer'] },
  { regex: '^(\\.\\./)+(src-main/)?store/', from: ['core', 'store'] },
  { regex: '^(\\.\\./)+(src-main/)?core/', from: ['core', 'cli', 'desktop'] },
  { regex: '^(\\.\\./)+(src-main/)?(cli|desktop|preload)/', from: [] },
  {
    regex: '^(\\.\\./)+(src-main/)?(formats|augment|model|engine|hub|worker)/',
    notFrom: ['contract', 'domain', 'present', 'renderer'],
  },
];
const layers =
  'domain contract present formats augment hub model engine worker store core cli desktop preload renderer'.split(' ');

const importRules = layers.map((layer) => ({
  files: [layer === 'renderer' ? 'src-renderer/**/*.{ts,svelte}' : `src-main/${layer}/**/*.ts`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: boundaries
          .filter(({ from, notFrom }) => (from ? !from.includes(layer) : notFrom.includes(layer)))
          .map(({ regex }) => ({ regex, message: `Not from ${layer}: see docs/architecture.md.` })),
      },
    ],
  },
}));

const pageReads = /^(inner(Text|HTML)|textContent|all\w+|count|inputValue|is[A-Z]\w+|getAttribute|evaluateAll)$/;

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src-*/**/*.{ts,svelte}', 'build/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['src-renderer/**', 'test/e2e/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['test/e2e/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `CallExpression[callee.name=expect] > AwaitExpression > CallExpression[callee.property.name=${pageReads}]`,
          message: 'The page may not have caught up yet: read it inside expect.poll.',
        },
      ],
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  importRules,
);
