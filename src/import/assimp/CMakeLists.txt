find_package(assimp 5.2 REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(OSTEON_MINIZIP_LIBRARY minizip REQUIRED)

target_sources(osteon_import PRIVATE
  archive.cpp
  clips.cpp
  collada_checks.cpp
  collada_clips.cpp
  collada_curve.cpp
  collada_document.cpp
  collada_morphs.cpp
  collada_motion.cpp
  completeness.cpp
  files.cpp
  hierarchy.cpp
  materials.cpp
  meshes.cpp
  read.cpp
)
target_link_libraries(osteon_import
  PRIVATE assimp::assimp pugixml::pugixml ZLIB::ZLIB
          $<BUILD_INTERFACE:${OSTEON_MINIZIP_LIBRARY}> $<INSTALL_INTERFACE:minizip>)
