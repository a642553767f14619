#pragma once

#include <shapekit/files.h>

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "formats/content.h"

namespace shapekit {

/// The files that imports name, such as tile sets and prefabs. Each is read once, for any number
/// of imports on any threads, and kept as long as this lives.
class SharedFiles {
public:
    struct File;

    /// What an import made of a file.
    struct Parse {
        std::shared_ptr<const void> value;
        std::vector<File*> opened;  ///< On the way.
        /// False if making it reported or counted something, which each import must do for itself.
        bool is_shareable = false;
    };

    /// Locked while the first import that wants it makes it.
    struct Slot {
        std::mutex mutex;
        std::optional<Parse> parse;
    };

    struct File {
        const Result<Document>& json();
        Slot& slot(std::type_index type);

        std::uint32_t id = 0;  ///< From 1, in no set order.
        std::once_flag is_read;
        Result<FileView> view = Error{};
        std::optional<FileContent> content;  ///< If it could be read. Its text is decoded.
        std::mutex mutex;
        std::map<std::type_index, Slot> slots;
    };

    /// Reads by `reader`, or by `read_file` if that is empty.
    explicit SharedFiles(FileReader reader = {}) : reader_(std::move(reader)) {}

    /// Only a regular file is read, so that no input can make a reader wait on a pipe or a device.
    File& open(const std::string& spelled);

    /// Without the steps that only lead back, unless a link makes them lead elsewhere.
    static std::filesystem::path shortened(const std::filesystem::path& path);

private:
    FileReader reader_;
    std::mutex mutex_;
    std::map<std::string, File> files_;  ///< By shortened path, and so as findings show it.
};

}  // namespace shapekit
