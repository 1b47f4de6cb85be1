target_sources(osteon_import PRIVATE baked_input.cpp convert.cpp edits.cpp)
