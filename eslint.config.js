import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/, each of which may import only from the rows above it, itself and diagnostics. */
const LAYERS = [
  ['io'],
  ['asset'],
  ['texture'],
  ['mesh'],
  ['formats'],
  ['catalog'],
  ['cook'],
  ['viewers'],
  ['export'],
  ['worker'],
  ['extension', 'cli'],
  ['homm5'],
];

/** The lists through which the game's code joins the rest. */
const JOINING_LISTS = [
  'catalog/formats',
  'asset/asset',
  'cook/importCommands',
  'worker/areas',
  'extension/main',
  'cli/main',
];

const KERNELS = 'src/*/kernels/assembly/**';
const NO_VSCODE = { regex: '^vscode$', message: 'Only a folder named extension imports vscode.' };
const NO_DISK = { regex: '/io/(disk|staging)$', message: 'The main thread must not wait for the disk.' };
const NO_FS = { regex: '^(node:)?fs(/promises)?$', message: 'Go through a FileSystem.' };

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

/** A folder's own subfolders may share a name with a layer, so the pattern counts the steps up to src/. */
function layerRules(folder, row) {
  const rulesAt = (depth, files, closed, ...others) => ({
    files,
    ignores: ['src/io/{disk,staging}.ts', KERNELS],
    rules: forbid(
      {
        regex: `^(\\.\\./){${depth}}(?!asset/diagnostics$)(${closed.join('|')})/`,
        message: 'Imports run one way: see LAYERS in eslint.config.js.',
      },
      NO_FS,
      {
        regex: '^pathe$',
        importNames: ['resolve', 'relative'],
        message: 'It breaks on Windows shares: use src/io/paths.',
      },
      ...others,
    ),
  });
  const below = LAYERS.slice(row)
    .flat()
    .filter((other) => other !== folder);
  return [1, 2, 3].flatMap((depth) => {
    const pattern = `src/${folder}/${'*/'.repeat(depth - 1)}*.ts`;
    return [
      rulesAt(
        depth,
        [pattern],
        [...below, 'extension', 'cli'].filter((other) => other !== folder),
        NO_VSCODE,
      ),
      rulesAt(depth, [[pattern, '**/cli/**']], folder === 'cli' ? below : ['extension'], NO_VSCODE),
      rulesAt(depth, [[pattern, '**/extension/**']], folder === 'extension' ? below : ['cli'], NO_DISK),
    ];
  });
}

export default defineConfig(
  { ignores: ['dist', 'test/released', '**/generated', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-duplicate-imports': 'error',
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
  { files: JOINING_LISTS.map((name) => `src/${name}.ts`), rules: forbid(NO_FS) },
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
          regex:
            '\\./src/(?!asset/|io/rpc/|texture/|mesh/|homm5/(ground/|brushes/|terrain/terrain$)|viewers/texture/tone$|.*[mM]essages$)',
          allowTypeImports: true,
          message: 'A page parses no file: it takes only types and pure helpers from src.',
        },
      ),
    },
  },
  // The compiler checks the source's names, and this rule those of the rest.
  {
    files: ['{test,bench,scripts}/**', '*.{js,ts}'],
    languageOptions: { globals: { ...globals.node, ...globals.browser, NodeJS: 'readonly' } },
    rules: { 'no-undef': 'error' },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
