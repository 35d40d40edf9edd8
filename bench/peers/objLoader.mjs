// Parses an OBJ with three.js, and prints the milliseconds that the parsing alone took.
import { readFileSync } from 'node:fs';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

const text = readFileSync(process.argv[2], 'utf8');
const start = performance.now();
new OBJLoader().parse(text);
console.log(performance.now() - start);
