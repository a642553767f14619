#pragma once

#include <shapekit/result.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

// YAML and JSON as one compact tree whose nodes know where they were written. Aliases and merge
// keys are already resolved. Take values out of it with a `DocumentReader`.

namespace shapekit {

class Document;

enum class NodeKind : std::uint8_t { null, plain, quoted, list, map };

/// A node as stored. The children of a list or a map lie side by side, and aliases share them.
struct NodeRecord {
    std::uint32_t offset = 0;  ///< Where it was written, in bytes of the document's text.
    std::uint32_t first = 0;   ///< A scalar's first character, or the first child.
    std::uint32_t size = 0;    ///< Characters or children; a map has two children a key.
    NodeKind kind = NodeKind::null;
};

/// A view of one value, valid while its document lives and stays where it is. A node may be
/// absent, as when a key is missing: it then tests false and has no text and no children.
class Node {
public:
    Node() = default;

    explicit operator bool() const { return document_ != nullptr; }
    bool is_null() const { return document_ != nullptr && record_.kind == NodeKind::null; }
    bool is_quoted() const { return record_.kind == NodeKind::quoted; }
    bool is_scalar() const { return is_quoted() || record_.kind == NodeKind::plain; }
    bool is_list() const { return record_.kind == NodeKind::list; }
    bool is_map() const { return record_.kind == NodeKind::map; }

    /// A scalar's text, without quotes or escapes.
    std::string_view text() const;

    /// The key that this value, or the list that holds it, stands under.
    std::string_view name() const { return name_; }
    bool is_item() const { return is_item_; }  ///< Whether a list holds it.

    /// Where it was written, in bytes of `Document::source()`.
    std::uint32_t offset() const { return record_.offset; }

    /// The same for each character of a scalar's text, and then for its end.
    std::vector<std::uint32_t> character_offsets() const;

    /// How many items a list has, or keys a map.
    std::size_t size() const;

    /// A list's item or a map's value, by position; absent past the end.
    Node item(std::size_t index) const;

    /// A map's key, by position.
    Node key(std::size_t index) const;

    /// A map's value, by key, in time linear in the size of the map.
    Node operator[](std::string_view key) const;

private:
    friend class Document;
    friend class DocumentEditor;
    Node(const Document* document, NodeRecord record, std::string_view name, bool is_item = false)
        : document_(document), record_(record), name_(name), is_item_(is_item) {}

    const Document* document_ = nullptr;
    NodeRecord record_;
    std::string_view name_;
    bool is_item_ = false;
};

enum class Syntax : std::uint8_t {
    by_content,  ///< JSON or YAML.
    json,
};

struct DocumentOptions {
    Syntax syntax = Syntax::by_content;
    std::size_t max_bytes = limits::file_bytes;  ///< Aliases may add as much again.
    std::uint32_t first_line = 1;                ///< For text that is one line of a longer file.
};

/// A flaw known by its offset alone, since finding a line and a column takes time.
struct Flaw {
    Rule rule = Rule::syntax;
    std::uint32_t offset = 0;
    std::string message;
    std::string help;
    Severity severity = Severity::error;
};

class Document {
public:
    /// Reads a file's bytes: as `decode_text` takes them, with any line endings. `file`
    /// is the name for findings. Fails, with one finding, if no tree can be made. An empty file is
    /// a null root. A repeated key is no failure: the first stays, and `flaws` has the others.
    static Result<Document> parse(std::string bytes, std::string file,
                                  const DocumentOptions& options = {});

    Node root() const { return {this, root_, {}}; }
    const std::string& file() const { return file_; }

    /// The text as UTF-8, with line feeds.
    std::string_view source() const { return std::string_view{text_}.substr(0, source_size_); }

    /// What `parse` read past. A `DocumentReader` starts with these.
    std::span<const Flaw> flaws() const { return flaws_; }

    /// Each flaw with its line, column and excerpt. One in a value that a `DocumentEditor` put in
    /// has that edit's label for a file, and no line.
    Findings findings(std::span<const Flaw> flaws) const;

private:
    friend class Node;
    friend class DocumentBuilder;
    friend class DocumentEditor;

    std::string file_;
    std::string text_;  ///< The source, then the scalars that are not written there as they read.
    std::size_t source_size_ = 0;
    std::uint32_t first_line_ = 1;
    std::vector<NodeRecord> nodes_;
    NodeRecord root_;
    std::vector<Flaw> flaws_;
    std::vector<std::string> edits_;  ///< Labels. Edit n has the offset `source_size_ + 1 + n`.
};

}  // namespace shapekit
