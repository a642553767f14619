#include <shapekit/batch.h>
#include <shapekit/text.h>

#include <cmath>

#include "base/words.h"
#include "text/document.h"

namespace shapekit {
namespace {

/// A scalar without quotes means what a scene would take it for.
std::string plain_json(std::string_view text) {
    if (const std::optional<std::int64_t> whole = parse_integer(text))
        return std::to_string(*whole);
    if (const std::optional<double> number = parse_number(text); number && std::isfinite(*number))
        return number_text(*number);
    for (const char* word : {"true", "false", "null"}) {
        if (equal_ignoring_case(text, word)) return word;
    }
    return text.empty() || text == "~" ? "null" : json_string(text);
}

std::string node_json(Node node) {
    if (node.is_quoted()) return json_string(node.text());
    if (!node.is_list() && !node.is_map()) return plain_json(node.text());
    std::string json;
    for (std::size_t i = 0; i < node.size(); ++i) {
        if (i > 0) json += ", ";
        if (node.is_map()) json += json_string(node.key(i).text()) + ": ";
        json += node_json(node.item(i));
    }
    return node.is_map() ? '{' + json + '}' : '[' + json + ']';
}

}  // namespace

std::string value_json(std::string_view value) {
    if (value.find_first_of("[{\"'") != 0) return plain_json(value);
    const Result<Document> document = Document::parse(std::string(value), {});
    return document ? node_json(document->root()) : json_string(value);
}

}  // namespace shapekit
