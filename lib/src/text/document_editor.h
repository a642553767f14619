#pragma once

#include <span>
#include <string>
#include <string_view>

#include "text/document.h"

namespace shapekit {

/// Makes a changed copy of a document. It adds nodes and alters none, so a change to what an alias
/// shares shows in one place only. Records come from the original's nodes or from this editor.
class DocumentEditor {
public:
    /// Findings in new nodes name `label` in place of a file.
    DocumentEditor(Document original, std::string label);

    /// Starts a document that holds only what is copied into it. Its nodes keep their offsets in
    /// `original`, but it lacks that text, so its findings have no true places.
    static DocumentEditor excerpting(const Document& original);

    static NodeRecord record(Node node) { return node.record_; }

    /// The whole tree of another document.
    NodeRecord graft(const Document& other);

    /// A node of another document and all that is in it, with their offsets.
    NodeRecord copy(Node node);

    NodeRecord key(std::string_view text);

    /// A list or a map (keys and values in turn), in the place where `replaced` was written.
    NodeRecord container(NodeKind kind, std::span<const NodeRecord> children, Node replaced);

    Document finish(NodeRecord root) &&;

private:
    Document document_;
    std::uint32_t offset_;
};

}  // namespace shapekit
