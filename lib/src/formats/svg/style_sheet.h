#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/import/importer.h"
#include "formats/svg/selector.h"

namespace shapekit::svg {

/// Counts a declaration that may move or hide a shape, and is not understood.
void report_unread(Importer& importer, std::string_view property, Place place);

/// A drawing's CSS, as far as it bears on geometry. It keeps the text of what it declares.
class StyleSheet {
public:
    /// Matching may take time in step with `file_bytes`, and is an error beyond that.
    StyleSheet(Importer& importer, std::size_t file_bytes);

    /// The content and the `media` of a `style` element.
    void add(std::string_view css, std::string_view media, Place place);

    /// Gives the element its properties: from its attributes, then the rules, then its `style`.
    void cascade(Element& element);

private:
    struct StyleRule {
        Selector selector;
        const std::vector<Declaration>* declarations = nullptr;
    };

    std::string_view without_comments(std::string_view css);
    bool holds_on_screen(std::string_view media, Place place);
    void add_rules(std::string_view css, Place place, bool is_nested);
    void add_at_rule(std::string_view& css, Place place, bool is_nested);
    void add_rule(std::string_view selectors, std::string_view block, Place place);
    std::vector<std::size_t> matching_rules(const Element& element);
    void declare(Element& element, const Declaration& declaration);

    Importer& importer_;
    std::deque<std::string> texts_;
    std::deque<std::vector<Declaration>> blocks_;
    std::vector<StyleRule> rules_;
    std::unordered_map<std::string, std::vector<std::size_t>> rules_by_key_;
    std::size_t steps_ = 0;
    std::size_t most_steps_;
};

}  // namespace shapekit::svg
