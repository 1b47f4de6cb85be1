osteon_add_library(runtime memory.cpp)
