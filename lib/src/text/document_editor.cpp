#include "text/document_editor.h"

namespace shapekit {

DocumentEditor::DocumentEditor(Document original, std::string label)
    : document_(std::move(original)),
      offset_(static_cast<std::uint32_t>(document_.source_size_ + 1 + document_.edits_.size())) {
    document_.edits_.push_back(std::move(label));
}

DocumentEditor DocumentEditor::excerpting(const Document& original) {
    Document empty;
    empty.file_ = original.file_;
    empty.source_size_ = original.source_size_;
    return {std::move(empty), {}};
}

NodeRecord DocumentEditor::copy(Node node) {
    NodeRecord copied = node.record_;
    if (!node.is_list() && !node.is_map()) {
        copied.first = key(node.text()).first;
        return copied;
    }
    std::vector<NodeRecord> children;
    children.reserve(copied.size);
    for (std::size_t i = 0; i < node.size(); ++i) {
        if (node.is_map()) children.push_back(copy(node.key(i)));
        children.push_back(copy(node.item(i)));
    }
    return container(copied.kind, children, node);
}

NodeRecord DocumentEditor::graft(const Document& other) {
    const auto text_base = static_cast<std::uint32_t>(document_.text_.size());
    const auto node_base = static_cast<std::uint32_t>(document_.nodes_.size());
    const auto moved = [&](NodeRecord node) {
        node.offset = offset_;
        node.first +=
            node.kind == NodeKind::list || node.kind == NodeKind::map ? node_base : text_base;
        return node;
    };
    document_.text_ += other.text_;
    for (const NodeRecord& node : other.nodes_) document_.nodes_.push_back(moved(node));
    return moved(other.root_);
}

NodeRecord DocumentEditor::key(std::string_view text) {
    const auto first = static_cast<std::uint32_t>(document_.text_.size());
    document_.text_ += text;
    return {offset_, first, static_cast<std::uint32_t>(text.size()), NodeKind::plain};
}

NodeRecord DocumentEditor::container(NodeKind kind, std::span<const NodeRecord> children,
                                     Node replaced) {
    const auto first = static_cast<std::uint32_t>(document_.nodes_.size());
    document_.nodes_.insert(document_.nodes_.end(), children.begin(), children.end());
    return {replaced ? replaced.offset() : offset_, first,
            static_cast<std::uint32_t>(children.size()), kind};
}

Document DocumentEditor::finish(NodeRecord root) && {
    document_.root_ = root;
    return std::move(document_);
}

}  // namespace shapekit
