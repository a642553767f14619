#include "formats/import/xml.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/words.h"

namespace shapekit {
namespace {

/// The first element that lies deeper than the limit, if any does.
pugi::xml_node too_deep(pugi::xml_node root) {
    pugi::xml_node node = root;
    for (std::size_t depth = 1;;) {
        if (depth > limits::nesting && node.type() == pugi::node_element) return node;
        if (!node.first_child().empty()) {
            node = node.first_child();
            ++depth;
            continue;
        }
        for (; node != root && node.next_sibling().empty(); --depth) node = node.parent();
        if (node == root) return {};
        node = node.next_sibling();
    }
}

}  // namespace

std::string_view xml_root_name(const FileContent& file) {
    std::string_view text = file.start();
    if (!text.starts_with('<')) return {};
    // The declarations within a DOCTYPE are passed one by one, as if they stood outside it.
    for (skip_past(text, "<"); text.starts_with('?') || text.starts_with('!');
         skip_past(text, "<")) {
        if (text.starts_with("!--")) skip_past(text, "-->");
        if (!text.starts_with("!ENTITY")) continue;
        text.remove_prefix(std::min(text.size(), text.find_first_of("\"'>")));
        if (text.empty() || text.front() == '>') continue;
        const std::string_view mark = text.substr(0, 1);  // Its value may hold markup.
        text.remove_prefix(1);
        skip_past(text, mark);
    }
    const std::string_view name = text.substr(0, text.find_first_of(" \t\r\n/>"));
    if (name.starts_with('<')) return {};  // The mark of a merge conflict.
    return name.substr(name.find(':') + 1);
}

XmlFile::XmlFile(Importer& importer, const ImportedFile& file) : id_(file.id) {
    const pugi::xml_parse_result parsed = document_.load_buffer(
        file.text.data(), file.text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        importer.error(Rule::syntax, {id_, static_cast<std::uint32_t>(parsed.offset)},
                       "not valid XML: " + lower_case(parsed.description()),
                       "close every tag and quote; the file may have been cut short");
        document_.reset();
    } else if (const pugi::xml_node deep = too_deep(root()); !deep.empty()) {
        importer.error(Rule::limit, place(deep),
                       fmt::format("the nesting is deeper than the limit of {}", limits::nesting));
        document_.reset();
    }
}

pugi::xml_node XmlFile::root() const { return document_.document_element(); }

Place XmlFile::place(pugi::xml_node node) const {
    const std::ptrdiff_t start = node.offset_debug() - (node.type() == pugi::node_element ? 1 : 0);
    return {id_, static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(start, 0))};
}

}  // namespace shapekit
