// Loads an OBJ with tinyobjloader (Debian: libtinyobjloader-dev) and prints its triangle count. It stops short of
// making one vertex of each v/vt/vn triple, which `helio info` does too, so the comparison favours it.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <cstdio>

int main(int argc, char** argv) {
  tinyobj::ObjReader reader;
  if (argc != 2 || !reader.ParseFromFile(argv[1])) return 1;
  size_t corners = 0;
  for (const auto& shape : reader.GetShapes()) corners += shape.mesh.indices.size();
  std::printf("%zu\n", corners / 3);
}
