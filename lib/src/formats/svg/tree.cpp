#include "formats/svg/tree.h"

#include <fmt/core.h>

#include <charconv>

#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// The prefix that an attribute such as "xmlns:svg" declares; empty for the default.
std::optional<std::string_view> declared_prefix(std::string_view attribute) {
    if (attribute == "xmlns") return "";
    return attribute.starts_with("xmlns:") ? std::optional{local_name(attribute)} : std::nullopt;
}

std::string percent_decoded(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char* const next = &text[at] + 1;
        unsigned byte = 0;
        const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                               std::from_chars(next, next + 2, byte, 16).ptr == next + 2;
        out += is_escape ? static_cast<char>(byte) : text[at];
        if (is_escape) at += 2;
    }
    return out;
}

}  // namespace

Tree::Tree(Importer& importer, const ImportedFile& file)
    : importer_(importer), xml_(importer, file), sheet_(importer, file.text.size()) {
    if (!xml_.root()) return;
    const Place start = xml_.place(xml_.root());
    const std::string_view prolog = file.text.substr(0, start.offset);
    if (const std::size_t at = prolog.find("<?xml-stylesheet"); at != std::string_view::npos)
        importer.leave_out("imported style sheet", {file.id, static_cast<std::uint32_t>(at)});
    Entities entities(importer, prolog);
    if (local_name(xml_.root().name()) == "svg") add(xml_.root(), nullptr, entities);
    if (elements_.empty() && !importer.is_stopped())
        importer.error(Rule::unsupported, start, "the root element is not SVG's 'svg'",
                       "check its name and its xmlns");
    for (Element& element : elements_) sheet_.cascade(element);
}

std::string_view Tree::namespace_of(std::string_view name) const {
    const std::size_t colon = name.find(':');
    const std::string_view prefix = name.substr(0, colon == std::string_view::npos ? 0 : colon);
    const auto found = namespaces_.find(prefix);
    if (found != namespaces_.end() && !found->second.empty()) return found->second.back();
    // A drawing that was cut out of a web page declares nothing.
    if (prefix.empty() || prefix == "svg") return "http://www.w3.org/2000/svg";
    return prefix == "xlink" ? "http://www.w3.org/1999/xlink" : "";
}

void Tree::add(pugi::xml_node node, Element* parent, Entities& entities) {
    std::vector<std::string_view> declared;
    for (pugi::xml_attribute attribute : node.attributes()) {
        if (entities.occur_in(attribute.value()))
            attribute.set_value(entities.expand(attribute.value(), xml_.place(node)).c_str());
        const std::optional<std::string_view> prefix = declared_prefix(attribute.name());
        if (!prefix || *attribute.value() == '\0') continue;
        namespaces_[*prefix].emplace_back(attribute.value());
        declared.push_back(*prefix);
    }
    if (namespace_of(node.name()).ends_with("www.w3.org/2000/svg"))
        add_element(node, parent, entities);
    for (const std::string_view prefix : declared) namespaces_[prefix].pop_back();
}

void Tree::add_element(pugi::xml_node node, Element* parent, Entities& entities) {
    Element& element =
        elements_.emplace_back(Element{local_name(node.name()), node, xml_.place(node), parent});
    if (parent != nullptr) {
        if (!parent->children.empty()) element.previous = parent->children.back();
        parent->children.push_back(&element);
    }
    if (const std::string_view id = element.attribute("id"); !id.empty())
        by_id_.try_emplace(id, &element);
    element.link = element.attribute("href");
    for (const pugi::xml_attribute attribute : node.attributes()) {
        const std::string_view name = attribute.name();
        if (element.link.empty() && name.ends_with(":href") &&
            namespace_of(name).ends_with("/xlink"))
            element.link = trimmed(attribute.value());
    }
    add_text(element, entities);
    for (const pugi::xml_node child : node.children()) {
        if (child.type() == pugi::node_element && !importer_.is_stopped())
            add(child, &element, entities);
    }
}

void Tree::add_text(const Element& element, Entities& entities) {
    std::string text;
    for (const pugi::xml_node child : element.node.children()) {
        if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata)
            text += child.value();
    }
    if (element.name == "style") {
        const std::string_view type = element.attribute("type");
        if (type.empty() || equal_ignoring_case(type, "text/css"))
            sheet_.add(entities.expand(text, element.place), element.attribute("media"),
                       element.place);
    } else if (entities.occur_in(text) &&
               entities.expand(text, element.place).find('<') != std::string::npos) {
        importer_.leave_out("entity element", element.place, 1, "write its markup in its place");
    }
}

const Element* Tree::find(std::string_view link) const {
    if (!link.starts_with('#')) return nullptr;
    auto found = by_id_.find(link.substr(1));
    if (found == by_id_.end()) found = by_id_.find(percent_decoded(link.substr(1)));
    return found == by_id_.end() ? nullptr : found->second;
}

void Tree::error(Rule rule, const Element& element, const std::string& message, std::string help) {
    importer_.error(rule, element.place, element.label() + ": " + message, std::move(help));
}

void Tree::warn(Rule rule, const Element& element, const std::string& message, std::string help) {
    importer_.warn(rule, element.place, element.label() + ": " + message, std::move(help));
}

void Tree::refuse(const Element& element, std::string_view key, std::string_view value,
                  std::string_view expected) {
    error(Rule::bad_value, element,
          fmt::format("`{}` is {}, which is not {}", key, quote(value), expected));
}

}  // namespace shapekit::svg
