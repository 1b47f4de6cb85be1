// Prints the middle of a character's first mesh, a quarter of a second into its walk.
#include <osteon/osteon.h>
#include <stdio.h>
#include <stdlib.h>

static void check(osteon_status status) {
  if (status.code != OSTEON_OK) {
    fprintf(stderr, "%s\n", status.message);
    exit(1);
  }
}

static osteon_asset* load(const char* path) {
  static char bytes[1 << 24];
  size_t size = 0;
  FILE* file = fopen(path, "rb");
  if (file) {
    size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
  }
  osteon_asset* asset = NULL;
  check(osteon_asset_create(bytes, size, 0, NULL, &asset));
  return asset;
}

int main(int argc, char** argv) {
  osteon_asset* asset = load(argc > 1 ? argv[1] : "hero.osteon");
  osteon_mesh_info mesh = {.struct_size = sizeof mesh};
  uint32_t walk = 0;
  osteon_pose* pose = NULL;
  check(osteon_asset_get_mesh(asset, 0, &mesh));
  check(osteon_asset_find_clip(asset, "walk", &walk));
  check(osteon_pose_create(asset, NULL, &pose));

  const uint32_t count = mesh.vertex_count;
  osteon_vec3* positions = calloc(count, sizeof *positions);
  const osteon_skin_output output = {.positions = {positions, count, sizeof *positions}};
  check(osteon_pose_sample(pose, asset, walk, 0.25F));
  check(osteon_pose_skin(pose, 0, OSTEON_METHOD_LINEAR, &output));

  double sum[3] = {0};
  for (uint32_t vertex = 0; vertex < count; ++vertex) {
    sum[0] += positions[vertex].x;
    sum[1] += positions[vertex].y;
    sum[2] += positions[vertex].z;
  }
  printf("%f %f %f\n", sum[0] / count, sum[1] / count, sum[2] / count);

  free(positions);
  osteon_pose_destroy(pose);
  osteon_asset_destroy(asset);
  return 0;
}
