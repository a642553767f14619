#pragma once

#include <shapekit/files.h>

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What standard C++ cannot say about the process: its signals, arguments, streams and terminal.
// It is defined in platform_posix.cpp and platform_windows.cpp.

namespace shapekit::tool {

/// Called first. The standard streams are binary. A closed standard stream, a closed pipe or a
/// file-size quota then fails the read or write, and a mapped file that is cut short ends the
/// process with a message and exit code 2.
void prepare_process();

/// Makes SIGINT and SIGTERM set `is_interrupted`. The same signal again ends the process.
void catch_interrupts();
bool is_interrupted();

/// Ends the process by the signal that was caught, so that a shell script stops too.
void end_as_interrupted();

/// A path to whatever standard input reads, which may be a file.
std::string stdin_path();

/// What a shell would have made of a positional argument. Those of Windows leave wildcards to the
/// program. Never empty.
std::vector<std::string> paths_named_by(const std::string& argument);

/// For stdout or stderr. After a failure of this or of a flush, `stream_error` gives its `errno`.
bool write_to(std::FILE* stream, std::string_view bytes);
int stream_error();

/// Whether it takes the escapes for colour and for erasing a line.
bool is_terminal(std::FILE* stream);

inline constexpr std::size_t usual_width = 80;

/// In columns; the usual if that cannot be told.
std::size_t terminal_width(std::FILE* stream);

/// A large file without a copy, which is several times as fast as reading it. Nothing for a file
/// that is small, over the limit or cannot be mapped.
std::optional<FileView> map_large_file(const std::string& path);

}  // namespace shapekit::tool
