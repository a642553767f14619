#include "support/command.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "support/folder.h"
#include "support/paths.h"

#ifdef __SANITIZE_ADDRESS__
#define SHAPEKIT_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SHAPEKIT_ASAN
#endif
#endif

namespace shapekit::test {
namespace {

#ifdef SHAPEKIT_ASAN
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

const bool emulated = std::getenv("SHAPEKIT_EMULATED_TOOL") != nullptr;

constexpr unsigned patience_seconds = 300;

void cap(decltype(RLIMIT_AS) resource, std::size_t most) {
    const rlimit limit{most, most};
    if (most != 0 && setrlimit(resource, &limit) != 0) _exit(127);
}

void redirect(int stream, const std::string& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (dup2(file, stream) < 0) _exit(127);
}

/// Runs in the child of a process that may have threads, so it must not allocate.
[[noreturn]] void become(const std::vector<char*>& argv, const RunOptions& options) {
    if (!options.folder.empty() && chdir(options.folder.c_str()) != 0) _exit(127);
    // ASan reserves terabytes, and an emulator's memory and time are not the program's.
    if (!sanitized && !emulated) cap(RLIMIT_AS, options.memory_mib << 20);
    if (!emulated) cap(RLIMIT_CPU, options.cpu_seconds * (sanitized ? 10 : 1));
    cap(RLIMIT_FSIZE, options.file_bytes);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_DFL);
    alarm(patience_seconds);
    execvp(argv[0], argv.data());
    _exit(127);
}

/// Stops early if the reader has gone.
void feed(int stream, std::string_view bytes) {
    const auto previous = std::signal(SIGPIPE, SIG_IGN);
    while (!bytes.empty()) {
        const ssize_t written = write(stream, bytes.data(), bytes.size());
        if (written < 0) break;
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    std::signal(SIGPIPE, previous);
}

}  // namespace

Outcome run_program(std::vector<std::string> words, const RunOptions& options) {
    if (!options.environment.empty()) {
        words.insert(words.begin(), options.environment.begin(), options.environment.end());
        words.insert(words.begin(), "env");
    }
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

    const TempFolder streams;
    const std::string out = streams.write("out", "");
    const std::string err = streams.write("err", "");
    std::array<int, 2> input{};
    if (pipe2(input.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");

    const pid_t child = fork();
    if (child == 0) {
        dup2(input[0], STDIN_FILENO);
        redirect(STDOUT_FILENO, out);
        redirect(STDERR_FILENO, err);
        become(argv, options);
    }
    close(input[0]);
    feed(input[1], options.input);
    close(input[1]);

    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        throw std::runtime_error("cannot run " + words[0]);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return {code, file_bytes(out), file_bytes(err)};
}

Outcome run_tool(std::vector<std::string> arguments, const RunOptions& options) {
    arguments.insert(arguments.begin(), tool_path());
    return run_program(std::move(arguments), options);
}

}  // namespace shapekit::test
