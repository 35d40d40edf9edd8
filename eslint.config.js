import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** The folders of src/, each of which may import only from the rows above it and from itself. */
const LAYERS = [
  ['io'],
  ['asset'],
  ['rpc', 'texture', 'mesh', 'archive'],
  ['formats', 'protocol'],
  ['homm5'],
  ['catalog'],
  ['thumbnail', 'cook'],
  ['inspect', 'export', 'mapMaking', 'view'],
  ['worker'],
  ['extension', 'cli'],
];

const KERNELS = 'src/*/kernels/assembly/**';
const NO_VSCODE = { regex: '^vscode$', message: 'Only src/extension imports vscode.' };
const NO_FS = { regex: '^(node:)?fs(/promises)?$', message: 'Go through src/io/disk or src/io/staging.' };

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

/** A folder's own subfolders may share a name with a layer, so the pattern counts the steps up to src/. */
function layerRules(folder, row) {
  const closed = LAYERS.slice(row)
    .flat()
    .filter((other) => other !== folder);
  return [1, 2, 3].map((depth) => ({
    files: [`src/${folder}/${'*/'.repeat(depth - 1)}*.ts`],
    ignores: ['src/io/{disk,staging}.ts', KERNELS],
    rules: forbid(
      {
        regex: `^(\\.\\./){${depth}}(${closed.join('|')})/`,
        message: 'Imports run one way: see LAYERS in eslint.config.js.',
      },
      NO_FS,
      { regex: '^pathe$', importNames: ['resolve'], message: 'It breaks on Windows shares: use src/io/paths.' },
      ...(folder === 'extension' ? [] : [NO_VSCODE]),
    ),
  }));
}

export default defineConfig(
  { ignores: ['dist', '**/generated', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off', // The compiler checks names.
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    ignores: [KERNELS],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/unbound-method': 'off',
    },
  },
  LAYERS.flatMap((folders, row) => folders.flatMap((folder) => layerRules(folder, row))),
  {
    files: ['webview/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      ...forbid(
        NO_VSCODE,
        { regex: '^node:' },
        {
          regex: '\\./src/(?!asset/|protocol/|rpc/|texture/|mesh/)',
          allowTypeImports: true,
          message: 'A page parses no file: it takes only types and pure helpers from src.',
        },
      ),
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
