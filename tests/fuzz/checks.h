#pragma once

#include <shapekit/check.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace shapekit::fuzz {

/// Each target defines this, to try one input.
void try_input(std::string_view input);

/// Stops the fuzzer, which then saves the input, unless `holds`.
void require(bool holds, std::string_view promise);

/// Options that vary with the input's length, so that any real file is a valid input.
CheckOptions options_for(std::string_view input);

/// Whether a quoted path in the input could lead out of the folder that it is read in.
bool may_leave_folder(std::string_view input);

/// Validates, fixes, loads and converts a shape file, and holds the answers to each other.
void try_shape_file(std::string_view content, const std::string& name);

/// Reads another tool's file as `format`, or by its content, and holds the result to be valid.
void try_import(std::string_view content, const std::string& name, std::string_view format = {});

}  // namespace shapekit::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
