#include <algorithm>
#include <optional>

#include "text/document_builder.h"

// Large files are written by programs, in a small part of YAML: block maps and lists, brackets that
// close on their line, simple scalars and comments. This reads that part many times as fast as
// yaml-cpp does. It judges nothing: at anything else it gives up, and yaml-cpp reads the file.

namespace shapekit {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool starts_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           c == '.' || c == '/' || c == '+';
}

constexpr bool continues_word(char c) { return starts_word(c) || c == '-' || c == '#' || c == '*'; }

/// Each `bool` is false for "give up".
class PlainYaml {
public:
    explicit PlainYaml(DocumentBuilder& builder) : builder_(builder), text_(builder.source()) {}

    bool document() {
        next_content();
        if (column() == 0 && text_.substr(at_).starts_with("---\n")) {
            at_ += 3;
            next_content();
        }
        return !at_end() && block() && at_end();
    }

private:
    struct Scalar {
        NodeKind kind = NodeKind::plain;
        std::size_t offset = 0;
        std::string_view text;
    };

    bool at_end() const { return at_ >= text_.size(); }
    char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n';
    }
    std::size_t column() const { return at_ - line_start_; }
    bool at_dash() const { return peek() == '-' && peek(1) == ' '; }
    bool at_colon() const { return peek() == ':' && (peek(1) == ' ' || peek(1) == '\n'); }
    bool at_bracket() const { return peek() == '[' || peek() == '{'; }
    bool at_line_end() const { return peek() == '\n' || (peek() == '#' && text_[at_ - 1] == ' '); }

    void skip_spaces() {
        while (peek() == ' ') ++at_;
    }

    /// Past spaces, comments and empty lines.
    void next_content() {
        for (skip_spaces(); !at_end() && (peek() == '\n' || peek() == '#'); skip_spaces()) {
            at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
            line_start_ = at_;
        }
    }

    bool end_line() {
        skip_spaces();
        if (!at_line_end()) return false;
        next_content();
        return true;
    }

    std::optional<Scalar> word() {
        const std::size_t start = at_;
        const bool is_negative = peek() == '-' && (is_digit(peek(1)) || peek(1) == '.');
        if (!starts_word(peek()) && !is_negative) return std::nullopt;
        std::size_t end = at_;
        while (continues_word(peek()) && !at_line_end()) {
            while (continues_word(peek())) ++at_;
            end = at_;
            skip_spaces();
        }
        const std::string_view text = text_.substr(start, end - start);
        if (text == "null" || text == "Null" || text == "NULL" || text.starts_with("..."))
            return std::nullopt;
        return Scalar{NodeKind::plain, start, text};
    }

    std::optional<Scalar> quoted() {
        const std::size_t start = at_;
        const char mark = text_[at_++];
        unescaped_.clear();
        for (; peek() != mark; ++at_) {
            char c = peek();
            if (c == '\n' || c == '\t') return std::nullopt;
            if (c == '\\' && mark == '"') {
                c = peek(1);
                if (c != 'n' && c != '"' && c != '\\') return std::nullopt;
                if (c == 'n') c = '\n';
                ++at_;
            }
            unescaped_ += c;
        }
        ++at_;
        return Scalar{NodeKind::quoted, start, unescaped_};
    }

    std::optional<Scalar> scalar() { return peek() == '"' || peek() == '\'' ? quoted() : word(); }

    bool add(const std::optional<Scalar>& scalar) {
        if (scalar) builder_.scalar(scalar->kind, scalar->offset, scalar->text);
        return scalar.has_value();
    }

    bool add_key(const std::optional<Scalar>& key) {
        constexpr std::size_t longest = 1000;  // YAML allows 1024.
        if (!key || !at_colon() || at_ - key->offset > longest) return false;
        add(key);
        ++at_;
        skip_spaces();
        return true;
    }

    bool inline_value() { return at_bracket() ? brackets() : add(scalar()); }

    bool brackets() {
        const bool is_map = peek() == '{';
        const char closer = is_map ? '}' : ']';
        builder_.open(is_map ? NodeKind::map : NodeKind::list, at_++);
        skip_spaces();
        for (bool has_more = peek() != closer; has_more;) {
            if ((is_map && !add_key(scalar())) || !inline_value()) return false;
            skip_spaces();
            has_more = peek() == ',';
            if (has_more) ++at_;
            skip_spaces();
        }
        if (peek() != closer) return false;
        ++at_;
        builder_.close();
        return true;
    }

    bool block() { return at_dash() ? list() : map(scalar()); }

    /// Whether the line that follows a block's item belongs to that block.
    bool continues(std::size_t indent) const { return !at_end() && column() == indent; }

    bool list() {
        const std::size_t indent = column();
        builder_.open(NodeKind::list, at_);
        while (continues(indent) && at_dash()) {
            ++at_;
            skip_spaces();
            if (!item()) return false;
        }
        builder_.close();
        return at_end() || column() <= indent;
    }

    bool item() {
        if (at_bracket()) return brackets() && end_line();
        if (at_dash()) return list();
        const std::optional<Scalar> first = scalar();
        return at_colon() ? map(first) : add(first) && end_line();
    }

    bool map(std::optional<Scalar> key) {
        if (!key) return false;
        const std::size_t indent = key->offset - line_start_;
        builder_.open(NodeKind::map, key->offset);
        for (; add_key(key) && value(indent); key = scalar()) {
            if (continues(indent)) continue;
            builder_.close();
            return at_end() || column() < indent;
        }
        return false;
    }

    bool value(std::size_t indent) {
        if (!at_line_end()) return inline_value() && end_line();
        next_content();
        const bool is_nested = column() > indent || (column() == indent && at_dash());
        return !at_end() && is_nested && block();
    }

    DocumentBuilder& builder_;
    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    std::string unescaped_;
};

}  // namespace

bool parse_plain_yaml(DocumentBuilder& builder) { return PlainYaml(builder).document(); }

}  // namespace shapekit
