export { shrink, Shrinker } from './mips';
