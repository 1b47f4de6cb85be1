// A character walks, waves, watches a lamp and is skinned, in C99. Give it the file made by
//   osteon convert data/character.glb --root-motion --foot-plants
//     --graph data/character.graph.json -o hero.osteon
#include <stdio.h>
#include <stdlib.h>

#include "osteon/osteon.h"

static void check(osteon_status status) {
  if (status.code != OSTEON_OK) {
    fprintf(stderr, "osteon: %s\n", status.message);
    exit(EXIT_FAILURE);
  }
}

static void* allocate_or_exit(size_t size) {
  void* memory = malloc(size);
  if (memory == NULL) {
    perror("malloc");
    exit(EXIT_FAILURE);
  }
  return memory;
}

static void* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  const long end = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (end < 0 || fseek(file, 0, SEEK_SET) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  void* bytes = allocate_or_exit((size_t)end + 1);
  *size = fread(bytes, 1, (size_t)end, file);
  fclose(file);
  return bytes;
}

/// Advances by one frame, and returns how many events that crossed.
static uint32_t advance(osteon_animator* animator, osteon_placement* placement) {
  check(osteon_animator_advance(animator, 1.0F / 60));

  osteon_root_motion motion;
  check(osteon_animator_get_root_motion(animator, &motion));
  check(osteon_placement_move(placement, &motion));

  osteon_animator_info step = {.struct_size = sizeof step};
  check(osteon_animator_get_info(animator, &step));
  for (uint32_t index = 0; index < step.event_count; ++index) {
    osteon_event_info event = {.struct_size = sizeof event};
    check(osteon_animator_get_event(animator, index, &event));
    printf("%.*s\n", (int)event.name.size, event.name.data);
  }
  return step.event_count;
}

static void show(const osteon_animator* animator, uint32_t head, osteon_pose* pose) {
  check(osteon_pose_evaluate(pose, animator));

  const osteon_look_at_link link = {.joint = head, .share = 1, .max_radians = 0.8F};
  const osteon_look_at_ik gaze = {.struct_size = sizeof gaze,
                                  .target = {2, 2, 3},
                                  .forward = {0, 0, 1},
                                  .up = {0, 1, 0},
                                  .links = &link,
                                  .link_count = 1};
  check(osteon_pose_solve_look_at(pose, &gaze, 1));
}

static void skin(const osteon_asset* asset, osteon_pose* pose) {
  typedef struct {
    osteon_vec3 position, normal;
    osteon_vec2 uv;
  } vertex;

  osteon_mesh_info mesh = {.struct_size = sizeof mesh};
  check(osteon_asset_get_mesh(asset, 0, &mesh));
  vertex* vertices = allocate_or_exit(mesh.vertex_count * sizeof(vertex));
  const osteon_strided uvs = {&vertices->uv, mesh.vertex_count, sizeof(vertex)};
  check(osteon_asset_get_attribute(asset, 0, OSTEON_MESH_UVS, 0, &uvs));

  const osteon_skin_output output = {
      .positions = {&vertices->position, mesh.vertex_count, sizeof(vertex)},
      .normals = {&vertices->normal, mesh.vertex_count, sizeof(vertex)}};
  check(osteon_pose_skin(pose, 0, OSTEON_METHOD_OF_MESH, &output));

  float top = 0;
  for (uint32_t index = 0; index < mesh.vertex_count; ++index) {
    top = vertices[index].position.y > top ? vertices[index].position.y : top;
  }
  printf("Skinned %u vertices, %.1f m tall.\n", (unsigned)mesh.vertex_count, top);
  free(vertices);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: example-c_interface hero.osteon\n", stderr);
    return 2;
  }
  size_t size = 0;
  void* bytes = read_file(argv[1], &size);

  osteon_asset* asset = NULL;
  osteon_animator* animator = NULL;
  osteon_pose* pose = NULL;
  check(osteon_asset_create(bytes, size, 0, NULL, &asset));
  check(osteon_animator_create(asset, NULL, NULL, &animator));
  check(osteon_pose_create(asset, NULL, &pose));
  free(bytes);  // The asset has its own copy.

  uint32_t speed = 0;
  check(osteon_animator_find_parameter(animator, "speed", &speed));
  check(osteon_animator_set_parameter(animator, speed, 1.28F));
  const osteon_play_options fade = {.struct_size = sizeof fade, .layer = 1, .fade_seconds = 0.2F};
  check(osteon_animator_play(animator, "waving", &fade));

  uint32_t head = 0;
  check(osteon_asset_find_joint(asset, "Head", &head));
  osteon_placement placement = {.rotation = {0, 0, 0, 1}};
  uint32_t footsteps = 0;
  for (int frame = 0; frame < 239; ++frame) {
    footsteps += advance(animator, &placement);
    show(animator, head, pose);
  }
  printf("Walked %.1f m in %u footsteps.\n", placement.z, (unsigned)footsteps);
  skin(asset, pose);

  osteon_pose_destroy(pose);
  osteon_animator_destroy(animator);
  osteon_asset_destroy(asset);
  return 0;
}
