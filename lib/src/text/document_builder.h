#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "text/document.h"

namespace shapekit {

/// Thrown through a parser to stop it, and caught by `Document::parse`.
struct FatalFlaw : std::exception {
    FatalFlaw(Rule rule, std::size_t offset, std::string message, std::string help = {})
        : flaw{rule, static_cast<std::uint32_t>(offset), std::move(message), std::move(help)} {}

    Flaw flaw;
};

FatalFlaw too_deep(std::size_t offset);

/// Where the double quote at `open` is closed, or the end of `source`.
std::size_t closing_quote(std::string_view source, std::size_t open);

/// Turns a parser's events into a document's tree, within the limits. Anchors are numbered from 1;
/// 0 is none.
class DocumentBuilder {
public:
    DocumentBuilder(Document& document, std::size_t max_alias_bytes)
        : document_(document), max_alias_bytes_(max_alias_bytes) {}

    /// Stays valid until `finish`.
    std::string_view source() const { return document_.source(); }

    void null(std::size_t offset, std::size_t anchor = 0);
    void scalar(NodeKind kind, std::size_t offset, std::string_view text, std::size_t anchor = 0);
    void alias(std::size_t offset, std::size_t anchor);
    void open(NodeKind kind, std::size_t offset, std::size_t anchor = 0);
    void close();

    /// Hands the tree to the document, which is untouched until then.
    void finish();

private:
    /// A finished node, with what it would take to write it out without aliases.
    struct Subtree {
        NodeRecord record;
        std::size_t bytes = 0;  ///< 0 while an anchored node is still open.
        std::size_t depth = 0;
    };

    struct OpenNode {
        Subtree subtree;
        std::size_t anchor = 0;
        std::size_t first_pending = 0;
    };

    bool expects_key() const;
    std::string_view text_of(const NodeRecord& record) const;
    void add(const Subtree& subtree, std::size_t anchor);
    void settle_keys(std::size_t first);
    void drop_repeated_keys(std::size_t first, std::size_t first_merged);
    void merge(const NodeRecord& source);

    Document& document_;
    std::size_t max_alias_bytes_;
    std::size_t alias_bytes_ = 0;
    std::string escaped_;  ///< Scalars that the source does not hold as they read.
    std::vector<NodeRecord> nodes_;
    std::vector<NodeRecord> pending_;  ///< The children of the open nodes, so far.
    std::vector<OpenNode> open_;
    std::vector<Subtree> anchors_;
    std::vector<Flaw> flaws_;
};

/// Each reads all of `builder.source()`, or throws `FatalFlaw`.
void parse_json(DocumentBuilder& builder);
void parse_yaml(DocumentBuilder& builder);

}  // namespace shapekit
