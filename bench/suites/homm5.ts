import { writeFileSync } from 'node:fs';
import { Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { join } from 'pathe';
import which from 'which';
import { openArchive } from '../../src/formats/zip/archiveIndex';
import { readOnDisk } from '../../src/io/disk';
import { testContext } from '../../test/support/assets';
import { geometryFile } from '../../test/support/homm5';
import { plainZip } from '../inputs/archive';
import { documents, guidOf } from '../inputs/gameData';
import { bestOf, cached, type Row, runHelio, runProgram, type Suite } from '../suite';

const GEOMETRY = `bin/Geometries/${guidOf(7)}`;

async function unzip(...parameters: string[]): Promise<Row['peer']> {
  const path = which.sync('unzip', { nothrow: true });
  return {
    name: `unzip ${parameters[0]}`,
    value: path ? await bestOf(3, () => runProgram(path, parameters)) : undefined,
  };
}

export const run: Suite = async function* () {
  const archive = await cached('game-data.pak', (path) => {
    const pictures = Array.from({ length: 24_311 }, (_, index) => [
      `Textures/Group${index % 601}/Thing${index}.dds`,
      'x',
    ]);
    const files = [...documents(60_000), ...pictures, [GEOMETRY, geometryFile()]] as [string, string | Uint8Array][];
    writeFileSync(path, plainZip(files.map(([name, content]) => ({ name, content }))));
  });
  const row = { input: 'as many members as the game’s data.pak: 84,312', unit: 'ms' } as const;
  yield {
    ...row,
    work: 'helio ls, whole process',
    value: await bestOf(3, () => runHelio('ls', archive)),
    peer: await unzip('-l', archive),
  };
  yield {
    ...row,
    work: 'List an archive',
    value: await bestOf(3, () => openArchive(testContext().files, archive)),
    peer: {
      name: 'zip.js',
      value: await bestOf(1, () => new ZipReader(new Uint8ArrayReader(readOnDisk(archive))).getEntries()),
    },
    target: { minRatio: 2 },
  };
  const findModel = () => {
    if (!JSON.parse(runHelio('info', '--json', join(archive, GEOMETRY))).model) throw new Error('No model was found');
  };
  yield {
    ...row,
    work: 'Find a geometry’s model among 60,000 documents, whole process',
    value: await bestOf(3, findModel),
    peer: await unzip('-p', archive),
  };
};
