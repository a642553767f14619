#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/import/xml.h"
#include "formats/svg/entities.h"
#include "formats/svg/style_sheet.h"

namespace shapekit::svg {

/// A drawing's elements, with entities expanded and styles assigned.
class Tree {
public:
    /// Reports what keeps the file from being a drawing; `root()` is then null.
    Tree(Importer& importer, const ImportedFile& file);

    Importer& importer() const { return importer_; }
    const Element* root() const { return elements_.empty() ? nullptr : &elements_.front(); }

    /// The element that "#id" names, or null.
    const Element* find(std::string_view link) const;

    /// These put the element's label before the message.
    void error(Rule rule, const Element& element, const std::string& message,
               std::string help = {});
    void warn(Rule rule, const Element& element, const std::string& message, std::string help = {});

    /// An error that says that the value of `key` is not `expected`, such as "a length".
    void refuse(const Element& element, std::string_view key, std::string_view value,
                std::string_view expected);

private:
    void add(pugi::xml_node node, Element* parent, Entities& entities);
    std::string_view namespace_of(std::string_view name) const;
    void add_element(pugi::xml_node node, Element* parent, Entities& entities);
    void add_text(const Element& element, Entities& entities);

    Importer& importer_;
    XmlFile xml_;
    StyleSheet sheet_;
    std::deque<Element> elements_;
    std::unordered_map<std::string_view, const Element*> by_id_;
    /// For each prefix, the namespaces of the open elements that declare it.
    std::unordered_map<std::string_view, std::vector<std::string_view>> namespaces_;
};

}  // namespace shapekit::svg
