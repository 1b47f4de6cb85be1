target_sources(osteon_import PRIVATE convert.cpp edits.cpp)
