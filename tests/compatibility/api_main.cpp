// The program that the api_*.cpp files are linked into. It checks that the versions agree.
#include <string>

#include "osteon/version.hpp"

int main() { return std::string(osteon::version()) == OSTEON_CMAKE_VERSION ? 0 : 1; }
