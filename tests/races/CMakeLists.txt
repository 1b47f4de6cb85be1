find_package(Threads REQUIRED)

osteon_add_executable(animator-races animators.cpp)
target_include_directories(animator-races PRIVATE ..)
target_link_libraries(animator-races PRIVATE osteon::animator Threads::Threads)

osteon_add_executable(crowd-races crowd.cpp)
target_include_directories(crowd-races PRIVATE ..)
target_link_libraries(crowd-races PRIVATE osteon::runtime Threads::Threads)

osteon_add_executable(input-races input.cpp)
target_include_directories(input-races PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(input-races PRIVATE Threads::Threads)
