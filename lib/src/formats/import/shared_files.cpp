#include "formats/import/shared_files.h"

#include <filesystem>

namespace shapekit {
namespace {

namespace fs = std::filesystem;

Result<FileView> view_regular_file(const std::string& path, const FileReader& reader) {
    std::error_code error;
    if (!fs::is_regular_file(path, error))
        return Error{Errc::io, path + (error ? ": " + error.message() : " is not a regular file")};
    // The kernel's own files claim to be empty, and reading some of them never ends.
    if (fs::file_size(path, error) == 0) return view_of(std::string());
    return reader && path != "-" ? reader(path) : view_of(read_file(path));
}

}  // namespace

fs::path SharedFiles::shortened(const fs::path& path) {
    std::error_code ignored;
    fs::path normal = path.lexically_normal();
    if (normal == path) return normal;
    return !fs::exists(path, ignored) || fs::equivalent(path, normal, ignored) ? normal : path;
}

const Result<Document>& SharedFiles::File::json() {
    const std::scoped_lock lock(mutex);
    return content->json();  // NOLINT(bugprone-unchecked-optional-access): asked of open files
}

SharedFiles::Slot& SharedFiles::File::slot(std::type_index type) {
    const std::scoped_lock lock(mutex);
    return slots[type];
}

SharedFiles::File& SharedFiles::open(const std::string& spelled) {
    const std::string path = shortened(spelled).generic_string();
    std::unique_lock lock(mutex_);
    File& file = files_[path];
    if (file.id == 0) file.id = static_cast<std::uint32_t>(files_.size());
    lock.unlock();
    std::call_once(file.is_read, [&] {
        file.view = view_regular_file(path, reader_);
        if (file.view) (void)file.content.emplace(file.view->bytes(), path).text();
    });
    return file;
}

}  // namespace shapekit
