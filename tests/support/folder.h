#pragma once

#include <string>
#include <string_view>

namespace shapekit::test {

/// A file's bytes. Throws if it cannot be read.
std::string file_bytes(const std::string& path);

/// A new, empty folder that is deleted with this object. Names are relative to it.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::string& path() const { return path_; }
    std::string path(std::string_view name) const;

    /// Writes a file, making the folders above it, and gives its whole path.
    std::string write(std::string_view name, std::string_view bytes) const;

    std::string read(std::string_view name) const { return file_bytes(path(name)); }
    bool has(std::string_view name) const;

private:
    std::string path_;
};

}  // namespace shapekit::test
