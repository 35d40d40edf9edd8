export { shrink } from './mips';
