#define CATCH_CONFIG_RUNNER
#include <cstdio>

#include "support/catch.h"
#include "support/skip.h"

namespace {

constexpr int skip_code = 77;  // The SKIP_RETURN_CODE of tests/CMakeLists.txt.
bool has_skipped = false;

}  // namespace

void shapekit::test::skip_without(const std::string& need) {
    std::printf("skipped: a test needs %s\n", need.c_str());
    has_skipped = true;
}

int main(int argc, char** argv) {
    // Catch2 gives the number of failures, which could equal the code for a skip.
    if (Catch::Session().run(argc, argv) != 0) return 1;
    return has_skipped ? skip_code : 0;
}
