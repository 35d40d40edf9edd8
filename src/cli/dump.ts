// PLACEHOLDER
import type { Command } from 'commander';

export function addDumpCommand(_program: Command): void {}
