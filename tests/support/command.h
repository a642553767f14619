#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace shapekit::test {

/// A cap of 0 is no cap. Memory and time are not capped under an emulator.
struct RunOptions {
    std::string input;                     ///< Piped to stdin.
    std::vector<std::string> environment;  ///< "NAME=value", over the tests' own.
    std::string folder;                    ///< The working folder; empty for the tests' own.
    std::size_t memory_mib = 0;            ///< Of address space. Not applied under ASan.
    std::size_t cpu_seconds = 0;           ///< Ten times as many under ASan.
    std::size_t file_bytes = 0;            ///< Writes past this size fail, as on a full disk.
};

struct Outcome {
    int code = 0;  ///< The exit code, or 128 plus the signal that ended the program.
    std::string out;
    std::string err;
};

/// Runs the program `words[0]`, found on the PATH, without a shell. The code is 127 if it cannot
/// be started. A program that hangs is ended after five minutes.
Outcome run_program(std::vector<std::string> words, const RunOptions& options = {});

/// Runs the built `shapekit`.
Outcome run_tool(std::vector<std::string> arguments, const RunOptions& options = {});

}  // namespace shapekit::test
