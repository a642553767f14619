#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/document.h"

namespace shapekit {

/// A file's bytes, and its text and tree, which are made when first asked for and then kept. So
/// telling a file's format and reading it share one parse. One thread at a time.
class FileContent {
public:
    /// `bytes` must outlive this. A file of more than `max_bytes` has no tree.
    FileContent(std::string_view bytes, std::string_view name,
                std::size_t max_bytes = limits::file_bytes)
        : bytes_(bytes), name_(name), max_bytes_(max_bytes) {}
    FileContent(const FileContent&) = delete;
    FileContent& operator=(const FileContent&) = delete;
    ~FileContent() = default;

    std::string_view bytes() const { return bytes_; }
    const std::string& name() const { return name_; }

    /// Whether the name ends so, in any case. Give `ending` in lower case.
    bool is_named(std::string_view ending) const;

    /// As `decode_text` gives it.
    const Result<std::string_view>& text() const;

    /// The text from its first character that is not a space; empty if the file is not text.
    std::string_view start() const;

    const Result<Document>& json() const;

    /// As JSON or YAML.
    const Result<Document>& document() const;
    Result<Document> take_document() &&;

    /// Whether the root of `document()` has the key. A file with bad syntax has no root, and is
    /// still of some format: there, whether `key:` is written anywhere.
    bool has_key(std::string_view key) const;

    /// Where `key:` is first written in `start()`, quoted or not, or `npos`.
    std::size_t find_key(std::string_view key) const;

private:
    Result<Document>& parsed(Syntax syntax) const;
    Syntax likely_syntax() const;

    std::string_view bytes_;
    std::string name_;
    std::size_t max_bytes_;
    mutable std::string converted_;
    mutable std::optional<Result<std::string_view>> text_;
    mutable std::optional<Result<Document>> json_;
    mutable std::optional<Result<Document>> json_or_yaml_;
};

}  // namespace shapekit
