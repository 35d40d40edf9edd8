/* Prints what docs/helio_assets.h reads from each file, as a line of JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "../../../docs/helio_assets.h"

static void print_texture(const helio_texture *texture, const uint8_t *file) {
  printf("{\"format\":%d,\"srgb\":%d,\"premultiplied\":%d,\"mips\":[", (int)texture->format, texture->is_srgb,
         texture->is_premultiplied);
  for (uint32_t level = 0; level < texture->mip_count; level++) {
    const helio_mip *mip = &texture->mips[level];
    printf("%s[%u,%u,%zu]", level ? "," : "", mip->width, mip->height, (size_t)(mip->data - file) + mip->size);
  }
  puts("]}");
}

static void print_mesh(const helio_mesh *mesh) {
  printf("{\"corners\":[");
  for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
    const uint32_t vertex = helio_index(mesh, corner);
    const float *position = mesh->vertices[vertex].position;
    printf("%s[%g,%g,%g", corner ? "," : "", position[0], position[1], position[2]);
    if (mesh->uvs) printf(",%g,%g", mesh->uvs[2 * vertex], mesh->uvs[2 * vertex + 1]);
    printf("]");
  }
  printf("],\"tangentX\":%g", mesh->tangents ? mesh->tangents[0] : 0);
  if (mesh->part_count > 0 && mesh->parts[0].material >= 0 && mesh->map_count > 0) {
    const helio_material *material = &mesh->materials[mesh->parts[0].material];
    printf(",\"material\":\"%s\",\"green\":%g,\"map\":\"%s\"", mesh->strings + material->name, material->diffuse[1],
           mesh->strings + mesh->maps[0].cooked_path);
  }
  puts("}");
}

int main(int count, char **paths) {
  for (int at = 1; at < count; at++) {
    FILE *file = fopen(paths[at], "rb");
    if (!file) return 1;
    fseek(file, 0, SEEK_END);
    const size_t size = (size_t)ftell(file);
    uint8_t *bytes = (uint8_t *)malloc(size);
    rewind(file);
    if (fread(bytes, 1, size, file) != size) return 1;
    fclose(file);
    helio_texture texture;
    helio_mesh mesh;
    const int is_mesh = strstr(paths[at], ".hmesh") != NULL;
    const char *error = is_mesh ? helio_read_mesh(bytes, size, &mesh) : helio_read_texture(bytes, size, &texture);
    if (error) printf("\"%s\"\n", error);
    else if (is_mesh) print_mesh(&mesh);
    else print_texture(&texture, bytes);
    free(bytes);
  }
  return 0;
}
