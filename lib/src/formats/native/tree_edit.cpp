// Repairs JSON and YAML in place: a polygon's vertices are replaced, further pieces follow it as
// new items, and a copy is removed. The caller reads the result back to see that nothing else
// changed.

#include <algorithm>
#include <unordered_map>

#include "formats/native/edits.h"
#include "formats/native/text_tokens.h"
#include "formats/native/tree.h"
#include "text/document.h"

namespace shapekit {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

class TreeEditor {
public:
    explicit TreeEditor(std::string_view text) : text_(text) {}

    std::vector<Edit> edits;

    void replace(Node shape, std::span<const Shape> pieces, const Material& material) {
        if (pieces.empty()) {
            remove(shape);
            return;
        }
        const Node vertices = shape["vertices"];
        const Spelling spelling =
            text_[shape.key(0).offset()] == '"' ? Spelling::json : Spelling::yaml;
        if (text_[shape.offset()] != '*' && vertices.offset() > shape.offset())
            set_vertices(vertices, std::get<Polygon>(pieces[0]).vertices, spelling);

        const std::size_t dash = dash_before(shape);
        std::string separator = ", ";
        std::string ending;
        std::size_t at = end_of(shape);
        if (dash != nowhere) {
            separator = line_break_to(dash) + "- ";
            ending = allow_comments(text_, shape.offset(), at);
            at = line_end(text_, at);
        } else if (const auto indent = indent_before(text_, shape.offset())) {
            separator = std::string(",")
                            .append(allow_comments(text_, shape.offset(), at))
                            .append("\n")
                            .append(*indent);
        }
        std::string more;
        for (const Shape& piece : pieces.subspan(1))
            more.append(separator).append(shape_entry(piece, material, spelling)).append(ending);
        edits.push_back({at, at, std::move(more)});
    }

private:
    std::string line_break_to(std::size_t at) const {
        return std::string("\n").append(at - line_start(text_, at), ' ');
    }

    bool is_comment(std::size_t at) const {
        return starts_comment(text_, at) && (text_[at] == '/' || is_ascii_space(text_[at - 1]));
    }

    /// Where what stands before `at` ends.
    std::size_t end_before(std::size_t at) const {
        return at == 0 ? 0 : text_.find_last_not_of(" \t\n", at - 1) + 1;
    }

    /// Where a node's value starts, after any anchor.
    std::size_t start_of(Node node) const {
        if (text_[node.offset()] != '&') return node.offset();
        return text_.find_first_not_of(" \t\n", text_.find_first_of(" \t\n", node.offset()));
    }

    /// The dash that makes `item` one of a block list.
    std::size_t dash_before(Node item) const {
        const std::size_t end = end_before(item.offset());
        if (end > 0 && text_[end - 1] == '-') return end - 1;
        const std::size_t word = end == 0 ? 0 : text_.find_last_of(" \t\n,[", end - 1) + 1;
        const std::size_t before = text_[word] == '&' ? end_before(word) : 0;
        return before > 0 && text_[before - 1] == '-' ? before - 1 : nowhere;
    }

    /// No value in a shape has a bracket or a comment sign in it, so quotes need no care.
    std::size_t end_of(Node node) const {
        std::size_t at = start_of(node);
        if (text_[at] == '[' || text_[at] == '{') {
            for (int depth = 0; at < text_.size(); ++at) {
                if (is_comment(at))
                    at = line_end(text_, at) - 1;
                else if (text_[at] == '[' || text_[at] == '{')
                    ++depth;
                else if ((text_[at] == ']' || text_[at] == '}') && --depth == 0)
                    break;
            }
            return std::min(at + 1, text_.size());
        }
        if (text_[at] == '*' || node.size() == 0)
            return std::min(text_.find_first_of(" \t\n,]}", at), text_.size());
        for (std::size_t i = 0; i < node.size(); ++i) at = std::max(at, end_of(node.item(i)));
        return at;
    }

    /// Comments inside what is replaced move to the end of its last line.
    bool keep_comments(std::size_t begin, std::size_t end) {
        std::string comments;
        for (std::size_t at = begin; at < end; ++at) {
            if (!is_comment(at)) continue;
            const std::size_t last = line_end(text_, at);
            comments.append("  ").append(text_.substr(at, last - at));
            at = last;
        }
        if (comments.empty()) return false;
        const std::size_t last = line_end(text_, end);
        edits.push_back({last, last, std::move(comments)});
        return true;
    }

    void set_vertices(Node node, std::span<const Vec2> vertices, Spelling spelling) {
        const std::size_t begin = start_of(node);
        const std::size_t end = end_of(node);
        std::string text;
        if (text_[begin] == '-') {
            const std::string line_break = line_break_to(begin);
            for (const Vec2 vertex : vertices)
                text += (text.empty() ? "" : line_break) + "- " + point_text(vertex, spelling);
        } else {
            text = points_text(vertices, spelling);
        }
        edits.push_back({begin, end, std::move(text)});
        keep_comments(begin, end);
    }

    /// A copy is never the first of its list, so a comma comes before it.
    void remove(Node shape) {
        std::size_t begin = shape.offset();
        std::size_t end = end_of(shape);
        if (const std::size_t dash = dash_before(shape); dash != nowhere) {
            begin = dash;
        } else if (const std::size_t before = end_before(begin); text_[before - 1] == ',') {
            edits.push_back({before - 1, end});
            keep_comments(begin, end);
            return;
        } else if (text_.substr(skip_blanks(text_, end)).starts_with(',')) {
            end = skip_blanks(text_, end) + 1;
        }
        edits.push_back(keep_comments(begin, end) ? Edit{begin, end} : removal(text_, begin, end));
    }

    std::string_view text_;
};

/// Offsets in a document count a CRLF as one byte. This makes them offsets in `text`.
void count_returns(std::string_view text, std::vector<Edit>& edits) {
    std::vector<std::size_t> returns;
    for (std::size_t at = text.find("\r\n"); at != nowhere; at = text.find("\r\n", at + 2))
        returns.push_back(at - returns.size());
    const auto shift = [&](std::size_t& offset) {
        offset +=
            static_cast<std::size_t>(std::ranges::lower_bound(returns, offset) - returns.begin());
    };
    for (Edit& edit : edits) {
        shift(edit.begin);
        shift(edit.end);
    }
}

}  // namespace

std::string edit_tree(const Reading& reading, std::span<const Replacement> replacements) {
    const FileContent& file = reading.file();
    const Document& document = *file.document();
    std::unordered_map<std::uint32_t, const Replacement*> pending;
    for (const Replacement& replacement : replacements)
        pending.emplace(replacement.verdict.extent.begin, &replacement);

    TreeEditor editor(document.source());
    const Node bodies = document.root()["bodies"];
    for (std::size_t b = 0; b < bodies.size(); ++b) {
        const Node shapes = bodies.item(b)["shapes"];
        for (std::size_t s = 0; s < shapes.size(); ++s) {
            const auto found = pending.find(shapes.item(s).offset());
            if (found == pending.end()) continue;
            const Verdict& verdict = found->second->verdict;
            const std::vector<Material>& materials =
                reading.asset.bodies[verdict.body].shape_materials;
            editor.replace(shapes.item(s), found->second->shapes,
                           materials.empty() ? Material{} : materials[verdict.shape]);
            pending.erase(found);  // Bodies may share a list through an alias.
        }
    }
    count_returns(*file.text(), editor.edits);
    return apply_edits(file.bytes(), *file.text(), std::move(editor.edits));
}

}  // namespace shapekit
