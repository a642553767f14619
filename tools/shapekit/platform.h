#pragma once

#include <shapekit/files.h>

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>

// What standard C++ cannot say about the process: its signals, streams and terminal.

namespace shapekit::tool {

/// Called first. A closed standard stream, a closed pipe or a file-size quota then fails the read
/// or write, and a mapped file that is cut short ends the process with a message and exit code 2.
void prepare_process();

/// Makes SIGINT and SIGTERM set `is_interrupted`. The same signal again ends the process.
void catch_interrupts();
bool is_interrupted();

/// Ends the process by the signal that was caught, so that a shell script stops too.
void end_as_interrupted();

/// A path to whatever standard input reads, which may be a file.
inline constexpr const char* stdin_path = "/dev/stdin";

bool is_terminal(std::FILE* stream);

/// In columns; 80 if that cannot be told.
std::size_t terminal_width(std::FILE* stream);

/// A large file without a copy, which is several times as fast as reading it. Nothing for a file
/// that is small, over the limit or cannot be mapped.
std::optional<FileView> map_large_file(const std::string& path);

}  // namespace shapekit::tool
