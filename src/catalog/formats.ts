import { archiveFormat } from '../formats/zip/format';
import type { Format } from '../asset/format';
import { bmpFormat } from '../formats/bmp/format';
import { ddsFormat } from '../formats/dds/format';
import { gltfFormat } from '../formats/gltf/format';
import { hmeshFormat } from '../formats/hmesh/format';
import { htexFormat } from '../formats/htex/format';
import { jpegFormat } from '../formats/jpeg/format';
import { netpbmFormat } from '../formats/netpbm/format';
import { objFormat } from '../formats/obj/format';
import { pngFormat } from '../formats/png/format';
import { tgaFormat } from '../formats/tga/format';
import { containerFormat } from '../homm5/container/format';
import { geometryFormat } from '../homm5/geometry/format';
import { grannyFormat } from '../homm5/granny/format';
import { terrainFormat } from '../homm5/terrain/format';
import { xdbFormat } from '../homm5/xdb/format';

/** The first match wins, so formats without a magic number come last. */
export const FORMATS: readonly Format[] = [
  htexFormat,
  hmeshFormat,
  ddsFormat,
  netpbmFormat,
  pngFormat,
  jpegFormat,
  bmpFormat,
  terrainFormat,
  geometryFormat,
  containerFormat,
  grannyFormat,
  archiveFormat,
  xdbFormat,
  tgaFormat,
  objFormat,
  gltfFormat,
];
