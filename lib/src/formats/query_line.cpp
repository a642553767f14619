#include <shapekit/asset.h>
#include <shapekit/query_input.h>

#include <array>

#include "base/findings.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

class QueryReader {
public:
    QueryReader(const Document& document, const CheckOptions& check)
        : document_(document), reader_(document), check_(check) {}

    Result<Query> read() {
        const Node root = document_.root();
        Query query;
        if (reader_.map(root)) {  // Other keys are the caller's own, such as an id.
            query.a = side(reader_.required(root, "a"));
            query.b = side(reader_.required(root, "b"));
            query.move = reader_.vector(root["move"]);
        }
        append(findings_, reader_.take_findings());
        sort_by_position(findings_);
        if (has_errors(findings_)) return failure(std::move(findings_));
        query.findings = std::move(findings_);
        return query;
    }

private:
    Query::Side side(Node node) {
        Query::Side result{std::string(node.name())};
        if (node.is_scalar()) {
            result.shape = shape(node);
        } else if (reader_.map(node, words("text", "position", "angle", "name"))) {
            result.shape = shape(reader_.required(node, "text"));
            result.pose = {reader_.vector(node["position"]).value_or(Vec2{}),
                           reader_.number(node["angle"]).value_or(0)};
            result.name = reader_.text(node["name"]).value_or(node.name());
        }
        return result;
    }

    Compound shape(Node node) {
        const std::optional<std::string_view> text = reader_.text(node);
        if (!text) return {};
        Result<Loaded> loaded =
            load_content(*text, document_.file(), {.check = check_, .format = "shape"});
        if (!loaded && loaded.error().findings.empty())
            reader_.report(Rule::bad_value, node, loaded.error().message);
        for (const Finding& inner : loaded ? loaded->findings : loaded.error().findings) {
            const std::array flaw{Flaw{inner.rule, node.offset(), inner.message, inner.help}};
            findings_.push_back(document_.findings(flaw).front());
            findings_.back().severity = inner.severity;
        }
        return loaded ? loaded->bodies.front().compound : Compound{};
    }

    const Document& document_;
    DocumentReader reader_;
    const CheckOptions& check_;
    Findings findings_;
};

}  // namespace

Result<Query> read_query(std::string_view line, const Location& place, const CheckOptions& check) {
    const Result<Document> document = Document::parse(
        std::string(line), place.file, {.syntax = Syntax::json, .first_line = place.line});
    if (!document) return document.error();
    return QueryReader(*document, check).read();
}

}  // namespace shapekit
