# shellcheck shell=bash disable=SC2154  # tools/dev sources this, and sets `jobs`.
# The commands that build and test for other platforms and compilers.

platform_packages=(
  build-essential cmake ninja-build googletest libeigen3-dev libfmt-dev libglm-dev libhwy-dev
)

# Builds and runs the runtime's and the animator's tests in build/NAME.
# test_platform NAME [CMAKE_ARGUMENT...]
test_platform() {
  configure platform -B "build/$1" "${@:2}"
  cmake --build "build/$1" --parallel "$jobs"
  ctest --test-dir "build/$1" --parallel "$jobs" --output-on-failure --no-tests=error
}

run_aarch64() {
  install_missing "${platform_packages[@]}" g++-aarch64-linux-gnu qemu-user
  test_platform aarch64 --toolchain "$PWD/cmake/toolchains/aarch64.cmake"
}
