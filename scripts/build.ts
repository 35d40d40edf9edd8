import { buildAll } from './buildAll';

await buildAll(!process.argv.includes('--debug'));
