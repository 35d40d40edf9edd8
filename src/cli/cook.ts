// PLACEHOLDER
import type { Command } from 'commander';

export function addCookCommand(_program: Command): void {}
