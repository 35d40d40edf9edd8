// Reads and parses every document below a folder, and looks at nothing in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from 'node:process';
import { SaxesParser } from 'saxes';

for (const name of readdirSync(argv[2], { recursive: true }))
  if (name.endsWith('.xdb')) new SaxesParser().write(readFileSync(join(argv[2], name), 'utf8')).close();
