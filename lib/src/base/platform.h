#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

// All that standard C++ cannot say about files, terminals and signals.

namespace shapekit::platform {

/// The length of an open file; nothing for a pipe or a device.
std::optional<std::size_t> regular_size(std::FILE* file);

/// The first `size` bytes of an open file, without a copy; null if that cannot be had. They stay
/// valid once the file is closed or replaced, but not if it is cut short.
std::shared_ptr<const char> map_file(std::FILE* file, std::size_t size);

/// Makes a mapped file that is cut short end the process with a message and exit code 2.
void exit_on_lost_mapping();

/// A hint that all of a large, new buffer is about to be written.
void expect_to_fill(void* buffer, std::size_t size);

/// Whether a file's name matches a shell pattern with `*`, `?` and `[...]`.
bool matches_glob(const std::string& pattern, const std::string& name);

bool is_terminal(std::FILE* stream);

/// Keeps a file from taking the place of a standard stream that is closed. Using it still fails.
void hold_standard_streams();

/// Makes a closed pipe or a file-size quota fail the write instead of ending the process.
void ignore_write_signals();

}  // namespace shapekit::platform
