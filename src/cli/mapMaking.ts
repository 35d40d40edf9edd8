// PLACEHOLDER
import type { Command } from 'commander';

export function addMapMakingCommands(_program: Command): void {}
