import { expect, test } from 'vitest';
import { describe } from '../../../src/asset/asset';
import type { Model } from '../../../src/asset/model';
import { expectKind, reportOf } from '../../../src/catalog/open';
import { findMapDescriptor } from '../../../src/homm5/xdb/findMapDescriptor';
import { openPath, testContext } from '../../support/assets';
import { corpusFiles, corpusPath, describeCorpus, expected, readCorpus } from '../../support/corpus';
import { checkRecords } from '../../support/records';

const ALPHA_MODES: Record<string, string> = {
  AM_OPAQUE: 'opaque',
  AM_ALPHA_TEST: 'cutout',
  AM_TRANSPARENT: 'blend',
  AM_OVERLAY_ZWRITE: 'overlay-depth',
};

describeCorpus('real HoMM5 files', () => {
  const truth = expected('homm5');
  const cases = (section: string) => Object.keys(truth[section]);
  const at = (name: string | null) => name && corpusPath('homm5', name);
  const context = testContext();
  const open = (name: string) => openPath(corpusPath('homm5', name), context);
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3));

  function checkGeometry(model: Model, entry: ReturnType<typeof expected>) {
    const { boundingBox, probe } = entry;
    expect(describe(model).data).toMatchObject({
      groupsPerMesh: entry.groupsPerMesh,
      positionCount: entry.positions,
      vertexCount: entry.renderVertices,
      triangleCount: entry.triangles,
      bonesUsed: entry.bonesUsed,
      bounds: boundingBox && { min: near(boundingBox.min), max: near(boundingBox.max) },
    });
    expect([model.skin !== undefined, model.uvs!.some((value) => value < 0)]).toEqual([
      entry.skinned,
      entry.negativeUv,
    ]);
    if (!probe) return;
    const of = (values: Float32Array, size: number) => [
      ...values.subarray(probe.vertex * size, (probe.vertex + 1) * size),
    ];
    const length = Math.hypot(...probe.normal) || 1;
    expect(of(model.positions, 3)).toEqual(near(probe.position));
    expect(of(model.uvs!, 2)).toEqual(near(probe.uv));
    expect(of(model.normals!, 3)).toEqual(near(probe.normal.map((value: number) => value / length)));
  }

  test.each(cases('geometries'))('geometry %s', async (name) => {
    checkGeometry(expectKind(await open(name), 'mesh'), truth.geometries[name]);
  });

  test.each(cases('models'))('model %s, and the way back from its geometry', async (name) => {
    const entry = truth.models[name];
    const opened = await open(name);
    const model = expectKind(opened, 'mesh');
    const { geometry, skeleton, materialQuantities } = entry;
    expect(model.data).toMatchObject({ geometry: at(geometry), skeleton: at(skeleton), materialQuantities });
    expect(
      model.materials.map(({ maps, alphaMode, twoSided }) => [maps.diffuse?.path ?? null, alphaMode, twoSided]),
    ).toEqual(
      entry.materials.map(({ dds, alphaMode, twoSided }: Record<string, string>) => [
        at(dds),
        ALPHA_MODES[alphaMode],
        twoSided,
      ]),
    );
    expect(opened.diagnostics.some(({ needsGameData }) => needsGameData)).toBe(!entry.complete);
    const found = expectKind(await open(geometry), 'mesh');
    expect([found.data?.model, found.materials, found.parts]).toEqual([at(name), model.materials, model.parts]);
  });

  test.each(cases('maps'))('map %s', async (name) => {
    const entry = truth.maps[name];
    const map = expectKind(await open(name), 'map');
    expect(describe(map).data).toMatchObject({
      tilesX: entry.tilesX,
      tilesY: entry.tilesY,
      objectCount: entry.objects,
      objectsPerFloor: { surface: entry.objectsPerFloor[0], underground: entry.objectsPerFloor[1] ?? 0 },
    });
    const models = await Promise.all(map.shared.map(({ modelPath }) => modelPath && openPath(modelPath)));
    expect(map.objects.filter(({ shared }) => Object(models[shared]).asset).length).toBe(entry.objectsWithGeometry);
    expect(await findMapDescriptor(map.floors.surface!.path, context)).toBe(at(name));
  });

  test.each(cases('granny'))('Granny file %s', async (name) => {
    expect(reportOf(await open(name))).toMatchObject({
      description: {
        kind: name.includes('Skeletons') ? 'skeleton' : 'animation',
        data: { version: 6, sectionCompression: truth.granny[name].sectionCompression },
      },
      diagnostics: [],
    });
    await checkRecords(name, readCorpus('homm5', name));
  });

  test.each(cases('archives'))('archive %s', async (name) => {
    const { files, directories, uncompressedBytes, terrains, geometries } = truth.archives[name];
    const { data } = describe(expectKind(await open(name), 'archive'));
    expect(data).toMatchObject({ fileCount: files, directoryCount: directories, uncompressedBytes });
    for (const member in geometries)
      checkGeometry(expectKind(await open(`${name}/${member}`), 'mesh'), geometries[member]);
    for (const member in terrains) {
      const { tilesX, tilesY, layers, flags, heightMin, heightMax } = terrains[member];
      const heightRange = near([heightMin, heightMax]);
      const terrain = expectKind(await open(`${name}/${member}`), 'terrain');
      expect(describe(terrain).data).toMatchObject({ tilesX, tilesY, layers, flagCounts: flags, heightRange });
    }
  });

  test('every document opens without an error, and AI geometry is named', async () => {
    const documents = corpusFiles('homm5').filter((path) => path.endsWith('.xdb'));
    expect(documents.length).toBeGreaterThan(150);
    for (const path of documents) {
      const { diagnostics } = await openPath(path, context);
      expect(
        diagnostics.filter(({ severity }) => severity === 'error'),
        path,
      ).toEqual([]);
    }
    expect((await open('data/bin/AIGeometries/BDD6248B-D4E6-48AF-A637-98CC2F6AAAC7')).asset?.kind).toBe('ai-geometry');
  });
});
