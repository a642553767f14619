// What is kept when a file is replaced, and which files may be.

#include <shapekit/files.h>
#include <shapekit/validate.h>

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <map>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

constexpr const char* wound_wrongly = "poly 3 0 0 1 1 0 0 0 0 1 1 0\n";
constexpr const char* wound_rightly = "poly 3 0 0 1 1 0 1 0 0 1 0 0\n";

struct stat status_of(const std::string& path) {
    struct stat status{};
    REQUIRE(stat(path.c_str(), &status) == 0);
    return status;
}

std::string attribute(const std::string& path, const char* name) {
    std::array<char, 256> value{};
    const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
    return size < 0 ? "none" : std::string(value.data(), static_cast<std::size_t>(size));
}

bool set_attribute(const std::string& path, const char* name, const std::string& value) {
    return setxattr(path.c_str(), name, value.data(), value.size(), 0) == 0;
}

std::ptrdiff_t entries_in(const TempFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("a replaced file keeps its owner, group and mode", "[replacing]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape", wound_wrongly);
    if (geteuid() == 0) REQUIRE(chown(path.c_str(), 1234, 5678) == 0);
    REQUIRE(chmod(path.c_str(), 02750) == 0);
    const struct stat before = status_of(path);
    REQUIRE(run_tool({"validate", path, "--fix"}).code == 0);
    CHECK(folder.read("a.shape") == wound_rightly);
    REQUIRE(run_tool({"convert", source_path("samples/shapes/crate.shape"), "-o", path}).code == 0);
    const struct stat after = status_of(path);
    CHECK(std::tie(after.st_uid, after.st_gid, after.st_mode) ==
          std::tie(before.st_uid, before.st_gid, before.st_mode));
}

TEST_CASE("a replaced file keeps its extended attributes, and gains none",
          "[replacing][may-skip]") {
    // As Linux stores it: user::rw-, user:1234:r--, group::r--, mask::r--, other::---.
    const std::string access_list =
        "\2\0\0\0\1\0\6\0\xff\xff\xff\xff\2\0\4\0\xd2\4\0\0\4\0\4\0\xff\xff\xff\xff"
        "\x10\0\4\0\xff\xff\xff\xff\x20\0\0\0\xff\xff\xff\xff"s;
    const TempFolder folder;
    const std::string path = folder.write("marked", "old");
    const std::string plain = folder.write("plain", "old");
    if (!set_attribute(path, "user.artist", "a\0b"s) ||
        !set_attribute(path, "system.posix_acl_access", access_list)) {
        skip_without("a file system with extended attributes and access control lists");
        return;
    }
    REQUIRE(write_file(path, "new"));
    CHECK(attribute(path, "user.artist") == "a\0b"s);
    CHECK(attribute(path, "system.posix_acl_access") == access_list);
    REQUIRE(set_attribute(folder.path(), "system.posix_acl_default", access_list));
    REQUIRE(write_file(plain, "new"));
    CHECK(attribute(plain, "system.posix_acl_access") == "none");
}

TEST_CASE("hard links stay one file, and a failed write leaves it whole", "[replacing]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape", "12345");
    fs::create_hard_link(path, folder.path("b.shape"));
    for (const std::string& bytes :
         {"longer than before"s, "short"s, ""s, std::string(wound_wrongly)}) {
        REQUIRE(write_file(path, bytes));
        CHECK(folder.read("b.shape") == bytes);
    }
    CHECK(run_tool({"validate", path, "--fix"}, {.file_bytes = 10}).code == 2);
    CHECK(folder.read("b.shape") == wound_wrongly);
    CHECK(run_tool({"validate", folder.path(), "--fix", "--threads", "2"}).err ==
          "Checked 2 files: 1 fixed, nothing else.\n");
    CHECK(folder.read("b.shape") == wound_rightly);
    CHECK(fs::hard_link_count(path) == 2);
    CHECK(entries_in(folder) == 2);
}

TEST_CASE("a save that is made while a file is fixed is kept, and reported", "[replacing]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape", wound_wrongly);
    const bool is_linked = GENERATE(false, true);
    if (is_linked) fs::create_hard_link(path, folder.path("link"));
    const std::string saved =
        GENERATE("poly 3 0 0 1 1 0 0 0 0 2 1 0\n"s, ""s, wound_wrongly + "# more\n"s, "deleted"s);
    const auto read_then_save = [&](const std::string& file) {
        Result<FileView> view = view_of(read_file(file));
        const fs::file_time_type time = fs::last_write_time(path);
        fs::last_write_time(folder.write("a.shape", saved), time);
        if (saved == "deleted") fs::remove(path);
        return view;
    };
    Projects projects;
    const CheckedFile file =
        validate_paths({&path, 1}, projects, {.fix = FixMode::in_place, .reader = read_then_save})
            ->files.at(0);
    CHECK(file.error.value_or(Error{}).message ==
          path + " changed while it was being fixed, and is left alone");
    CHECK(file.repaired == 0);
    CHECK((folder.has("a.shape") ? folder.read("a.shape") : "deleted") == saved);
    CHECK_FALSE(folder.has(".shapekit-0.tmp"));
}

TEST_CASE("an output may not be an input or another output, by any name", "[replacing]") {
    const TempFolder folder;
    const auto clash = [&](const char* a, const char* b) {
        const std::array paths{folder.path(a), folder.path(b)};
        const bool as_input = !check_outputs({paths.data(), 1}, {&paths[1], 1});
        CHECK(as_input == !check_outputs({}, paths));
        return as_input;
    };
    fs::create_hard_link(folder.write("in/a", ""), folder.path("hard"));
    fs::create_symlink("in/a", folder.path("soft"));
    fs::create_symlink("in/new", folder.path("dangling"));
    fs::create_directory_symlink("in", folder.path("door"));
    for (const char* name : {"in/a", "in/../in//./a", "hard", "soft", "door/a"})
        CHECK(clash("in/a", name));
    for (const char* name : {"in/new", "dangling", "door/new"}) CHECK(clash("in/new", name));
    CHECK_FALSE(clash("in/a", "in/new"));
    const std::array<std::string, 6> streams{"-", "-", "", "", "/dev/null", "/dev/null"};
    CHECK(check_outputs(streams, streams));
}

TEST_CASE("convert replaces an input only to rewrite it", "[replacing]") {
    const TempFolder folder;
    const auto convert = [&](std::vector<std::string> words) {
        words.insert(words.begin(), "convert");
        return run_tool(words, {.folder = folder.path()});
    };
    const std::map<std::string, std::string> files{
        {"a.shape", "circle 1 0 0 # mine\n"},
        {"b.shape", "circle 2 0 0\n"},
        {"p.shape.yaml", "bodies: [{name: a, shapes: [{type: circle, radius: 3}]}]"},
        {"shapekit.yaml", "max_vertices: 9"},
        {"level.tmx", file_bytes(source_path("samples/art/level.tmx"))},
        {"tiles.tsx", file_bytes(source_path("samples/art/tiles.tsx"))}};
    for (const auto& [name, bytes] : files) folder.write(name, bytes);
    fs::create_hard_link(folder.path("a.shape"), folder.path("hard.shapeb"));
    for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
             {"a.shape", "-o", "t.shapeb", "--depfile", "a.shape"},
             {"a.shape", "-o", "t.shapeb", "--depfile", "./t.shapeb"},
             {"a.shape", "-o", "a.shape", "--depfile", "a.shape"},
             {"a.shape", "-o", "out/", "--depfile", "out/a.shape"},
             {"a.shape", "-o", "hard.shapeb"},
             {"a.shape", "-o", "shapekit.yaml"},
             {"a.shape", "b.shape", "--merge", "-o", "./"},
             {"p.shape.yaml", "a.shape", "-o", "./"},
             {"level.tmx", "--to", "json", "-o", "tiles.tsx"}}) {
        const Outcome outcome = convert(words);
        CAPTURE(words, outcome.err);
        CHECK((outcome.code == 2 && contains(outcome.err, "would replace")));
    }
    CHECK(run_program({"sh", "-c", R"("$0" convert - -o t.shapeb --depfile a.shape < a.shape)",
                       tool_path()},
                      {.folder = folder.path()})
              .code == 2);
    for (const auto& [name, bytes] : files) CHECK(folder.read(name) == bytes);
    CHECK(entries_in(folder) == 7);

    CHECK(convert({"a.shape", "--scale", "2", "-o", "./a.shape"}).code == 0);
    CHECK(convert({"a.shape", "b.shape", "--scale", "2", "-o", "./"}).code == 0);
    CHECK(folder.read("a.shape") == "circle 4 0 0\n");
    CHECK(convert({"p.shape.yaml", "b.shape", "-o", "p.shape.yaml"}).code == 0);
}

}  // namespace shapekit::test
