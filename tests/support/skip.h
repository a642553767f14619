#pragma once

#include <string>

namespace shapekit::test {

/// Marks the running test as skipped for want of `need`; the test should then return. It must have
/// the tag [may-skip], or CTest counts the skip as a failure. A failed assertion outranks a skip.
void skip_without(const std::string& need);

}  // namespace shapekit::test
