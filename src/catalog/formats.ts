import { archiveFormat } from '../formats/zip/format';
import type { Format } from '../asset/format';
import { bmpFormat } from '../formats/bmp/format';
import { ddsFormat } from '../formats/dds/format';
import { exrFormat } from '../formats/exr/format';
import { gltfFormat } from '../formats/gltf/format';
import { hdrFormat } from '../formats/hdr/format';
import { hmeshFormat } from '../formats/hmesh/format';
import { htexFormat } from '../formats/htex/format';
import { jpegFormat } from '../formats/jpeg/format';
import { ktx2Format } from '../formats/ktx2/format';
import { netpbmFormat } from '../formats/netpbm/format';
import { objFormat } from '../formats/obj/format';
import { offFormat } from '../formats/off/format';
import { plyFormat } from '../formats/ply/format';
import { pngFormat } from '../formats/png/format';
import { stlFormat } from '../formats/stl/format';
import { tgaFormat } from '../formats/tga/format';
import { webpFormat } from '../formats/webp/format';
import { containerFormat } from '../homm5/container/format';
import { geometryFormat } from '../homm5/geometry/format';
import { grannyFormat } from '../homm5/granny/format';
import { terrainFormat } from '../homm5/terrain/format';
import { xdbFormat } from '../homm5/xdb/format';

/** The first match wins, so formats without a magic number come last. */
export const FORMATS: readonly Format[] = [
  htexFormat,
  hmeshFormat,
  gltfFormat,
  plyFormat,
  offFormat,
  ddsFormat,
  ktx2Format,
  netpbmFormat,
  pngFormat,
  jpegFormat,
  bmpFormat,
  webpFormat,
  exrFormat,
  hdrFormat,
  terrainFormat,
  geometryFormat,
  containerFormat,
  grannyFormat,
  archiveFormat,
  xdbFormat,
  stlFormat,
  tgaFormat,
  objFormat,
];
