find_package(Threads REQUIRED)

osteon_add_executable(crowd-races crowd.cpp)
target_include_directories(crowd-races PRIVATE ..)
target_link_libraries(crowd-races PRIVATE osteon::runtime Threads::Threads)
