import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// Who may import what is in build/lint/import-rules.ts.

const oneLineEach = {
  selector:
    'VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]:not(:has(ArrayExpression.init > SpreadElement))',
  message: 'Declare each on a line of its own.',
};

/** TensorFlow is a native addon that no import names, so the import rules cannot see it being loaded. */
const addonLoading = [
  'CallExpression[callee.name=createRequire]:not(MemberExpression[property.name=resolve] > .object)',
  'CallExpression[callee.property.name=createRequire]',
  'ImportSpecifier[imported.name=createRequire][local.name!=createRequire]',
  'Identifier[name=dlopen]',
  'ImportExpression[source.type!=Literal]',
].map((selector) => ({ selector, message: 'Only model/tensorflow/binding.ts loads code that no import names.' }));

const pageReads = /^(inner(Text|HTML)|textContent|all\w+|count|inputValue|is[A-Z]\w+|getAttribute|evaluateAll)$/;

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      'no-restricted-syntax': ['error', oneLineEach],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src-*/**/*.{ts,svelte}', 'build/**/*.ts'],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname, extraFileExtensions: ['.svelte'] },
    },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/return-await': ['error', 'error-handling-correctness-only'],
    },
  },
  {
    files: ['src-*/**/*.{ts,svelte}'],
    ignores: ['src-main/model/tensorflow/binding.ts'],
    rules: { 'no-restricted-syntax': ['error', oneLineEach, ...addonLoading] },
  },
  { files: ['src-renderer/**', 'test/e2e/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['test/e2e/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        oneLineEach,
        {
          selector: `CallExpression[callee.name=expect] > AwaitExpression > CallExpression[callee.property.name=${pageReads}]`,
          message: 'The page may not have caught up yet: read it inside expect.poll.',
        },
      ],
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
);
