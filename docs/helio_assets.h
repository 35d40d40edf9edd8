/* Reads .htex and .hmesh in C99 or C++. It allocates nothing: the results point into the file's bytes, which must
 * start on a multiple of 4 (as malloc's do) and outlive them. It assumes a little-endian machine.
 *
 *   helio_texture texture;
 *   const char *error = helio_read_texture(bytes, size, &texture);
 *   for (uint32_t mip = 0; !error && mip < texture.mip_count; mip++) upload(texture.format, &texture.mips[mip]);
 */
#ifndef HELIO_ASSETS_H
#define HELIO_ASSETS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
  HELIO_RGBA8, HELIO_BC1, HELIO_BC3, HELIO_ETC2_RGB8, HELIO_ETC2_RGBA8, HELIO_BC4,
  HELIO_BC5, HELIO_BC6H, HELIO_BC7, HELIO_R16, HELIO_RGBA16F
} helio_format;

typedef struct {
  uint32_t width, height;
  const uint8_t *data; /* Rows of texels or of 4 x 4 blocks, from the top, with no padding. */
  size_t size;
} helio_mip;

typedef struct {
  helio_format format;
  int is_srgb, is_premultiplied;
  uint32_t mip_count;
  helio_mip mips[16];
} helio_texture;

typedef struct { float position[3], normal[3]; } helio_vertex;

/* A name or path is an offset into helio_mesh.strings, which are UTF-8. */
typedef struct {
  uint32_t first_triangle, triangle_count;
  int32_t material; /* -1 for none. */
  uint32_t object_name, group_name, missing_material_name;
} helio_part;

typedef struct {
  uint32_t name, lighting;
  float shininess, opacity, diffuse[3], ambient[3], specular[3], emissive[3];
} helio_material;

typedef struct {
  uint32_t material, slot, cooked_path, source_path, clamp;
  float strength, offset[2], scale[2];
} helio_map;

/* What the file lacks is NULL or 0. */
typedef struct {
  uint32_t vertex_count, triangle_count, index_size; /* index_size is 2 or 4 bytes. */
  const helio_vertex *vertices;
  const void *indices;
  const float *uvs;      /* 2 for each vertex. */
  const float *tangents; /* 4 for each vertex. */
  const uint8_t *colors; /* 4 for each vertex. */
  uint32_t part_count, material_count, map_count;
  const helio_part *parts;
  const helio_material *materials;
  const helio_map *maps;
  const char *strings;
} helio_mesh;

static inline uint32_t helio_u32(const uint8_t *bytes) {
  uint32_t value;
  memcpy(&value, bytes, 4);
  return value;
}

/* Gives NULL, or what is wrong with the file. */
static inline const char *helio_read_texture(const void *file, size_t size, helio_texture *texture) {
  static const uint8_t block_sides[] = {1, 4, 4, 4, 4, 4, 4, 4, 4, 1, 1};
  static const uint8_t block_sizes[] = {4, 8, 16, 8, 16, 8, 16, 16, 16, 2, 8};
  const uint8_t *bytes = (const uint8_t *)file;
  memset(texture, 0, sizeof *texture);
  if (size < 16 || memcmp(bytes, "HEX1", 4) != 0) return "not a .htex";
  const uint32_t width = helio_u32(bytes + 4) & 0xffff, height = helio_u32(bytes + 4) >> 16, count = bytes[9];
  if (bytes[8] > HELIO_RGBA16F) return "unknown format";
  if (width == 0 || height == 0 || count == 0 || count > 16) return "bad size or mip count";
  if (size < 16 + 4 * count) return "cut short";
  const uint32_t side = block_sides[bytes[8]];
  for (uint32_t level = 0; level < count; level++) {
    helio_mip *mip = &texture->mips[level];
    mip->width = width >> level ? width >> level : 1;
    mip->height = height >> level ? height >> level : 1;
    const uint64_t offset = helio_u32(bytes + 16 + 4 * level);
    const uint64_t blocks = (uint64_t)((mip->width + side - 1) / side) * ((mip->height + side - 1) / side);
    if (offset + blocks * block_sizes[bytes[8]] > size) return "cut short";
    mip->data = bytes + offset;
    mip->size = (size_t)(blocks * block_sizes[bytes[8]]);
  }
  texture->format = (helio_format)bytes[8];
  texture->is_srgb = !(bytes[10] & 1);
  texture->is_premultiplied = (bytes[10] >> 1) & 1;
  texture->mip_count = count;
  return NULL;
}

/* The vertex at a corner, of which each triangle has three. */
static inline uint32_t helio_index(const helio_mesh *mesh, size_t corner) {
  return mesh->index_size == 2 ? ((const uint16_t *)mesh->indices)[corner] : ((const uint32_t *)mesh->indices)[corner];
}

static inline const char *helio_read_parts(const uint8_t *chunk, uint64_t size, helio_mesh *mesh) {
  if (size < 12) return "bad PART chunk";
  const uint64_t materials = 12 + (uint64_t)helio_u32(chunk) * sizeof(helio_part);
  const uint64_t maps = materials + (uint64_t)helio_u32(chunk + 4) * sizeof(helio_material);
  const uint64_t strings = maps + (uint64_t)helio_u32(chunk + 8) * sizeof(helio_map);
  if (strings >= size || chunk[size - 1] != 0) return "bad PART chunk";
  const uint64_t length = size - strings;
  mesh->part_count = helio_u32(chunk);
  mesh->material_count = helio_u32(chunk + 4);
  mesh->map_count = helio_u32(chunk + 8);
  mesh->parts = (const helio_part *)(chunk + 12);
  mesh->materials = (const helio_material *)(chunk + materials);
  mesh->maps = (const helio_map *)(chunk + maps);
  mesh->strings = (const char *)(chunk + strings);
  for (const helio_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
    if ((uint64_t)part->first_triangle + part->triangle_count > mesh->triangle_count) return "bad part";
    if (part->material < -1 || part->material >= (int64_t)mesh->material_count) return "bad part";
    if (part->object_name >= length || part->group_name >= length) return "bad part";
    if (part->missing_material_name >= length) return "bad part";
  }
  for (uint32_t material = 0; material < mesh->material_count; material++)
    if (mesh->materials[material].name >= length) return "bad material";
  for (const helio_map *map = mesh->maps; map < mesh->maps + mesh->map_count; map++)
    if (map->material >= mesh->material_count || map->cooked_path >= length || map->source_path >= length)
      return "bad map";
  return NULL;
}

/* Gives NULL, or what is wrong with the file. After NULL, every index and string offset is in range. */
static inline const char *helio_read_mesh(const void *file, size_t size, helio_mesh *mesh) {
  const uint8_t *bytes = (const uint8_t *)file;
  memset(mesh, 0, sizeof *mesh);
  if (size < 12 || (memcmp(bytes, "MEX1", 4) != 0 && memcmp(bytes, "MEX2", 4) != 0)) return "not a .hmesh";
  mesh->vertex_count = helio_u32(bytes + 4);
  mesh->triangle_count = helio_u32(bytes + 8);
  mesh->index_size = bytes[3] == '1' ? 2 : 4;
  const uint64_t vertices = mesh->vertex_count, corners = 3 * (uint64_t)mesh->triangle_count;
  uint64_t end = 12 + vertices * sizeof(helio_vertex) + corners * mesh->index_size;
  if (end > size) return "cut short";
  mesh->vertices = (const helio_vertex *)(bytes + 12);
  mesh->indices = mesh->vertices + vertices;
  for (size_t corner = 0; corner < corners; corner++)
    if (helio_index(mesh, corner) >= vertices) return "index out of range";
  for (uint64_t at = (end + 3) / 4 * 4; at < size; at = (end + 3) / 4 * 4) {
    if (at + 8 > size) return "cut short";
    const uint8_t *name = bytes + at, *payload = name + 8;
    const uint64_t length = helio_u32(name + 4);
    if ((end = at + 8 + length) > size) return "cut short";
    if (memcmp(name, "UV0 ", 4) == 0) {
      if (length != 8 * vertices) return "bad UV0 chunk";
      mesh->uvs = (const float *)payload;
    } else if (memcmp(name, "TAN0", 4) == 0) {
      if (length != 16 * vertices) return "bad TAN0 chunk";
      mesh->tangents = (const float *)payload;
    } else if (memcmp(name, "COL0", 4) == 0) {
      if (length != 4 * vertices) return "bad COL0 chunk";
      mesh->colors = payload;
    } else if (memcmp(name, "PART", 4) == 0) {
      const char *error = helio_read_parts(payload, length, mesh);
      if (error) return error;
    }
  }
  return NULL;
}

#endif
