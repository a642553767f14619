#include "formats/godot/syntax.h"

#include <fmt/core.h>

#include <charconv>

#include "base/limits.h"
#include "base/unicode.h"
#include "base/words.h"

namespace shapekit::godot {
namespace {

constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

constexpr bool is_word_character(char c) {
    return !is_blank(c) && std::string_view("()[]{},:;=\"").find(c) == std::string_view::npos;
}

constexpr char closer_of(char opener) {
    if (opener == '(') return ')';
    if (opener == '[') return ']';
    return opener == '{' ? '}' : '\0';
}

/// Each step gives nothing, or false, once there is a `fault`.
class Lexer {
public:
    /// `start` is the place of the text's first byte.
    Lexer(std::string_view text, Place start) : text_(text), start_(start) {}

    std::vector<Section> sections() {
        std::vector<Section> all;
        for (skip_blanks(); !fault && at_ < text_.size(); skip_blanks()) {
            if (peek() == '[' || all.empty())
                read_header(all.emplace_back());
            else
                read_entry(all.back().properties, key());
        }
        return all;
    }

    std::vector<Section> settings() {
        std::vector<Section> all(1);
        for (skip_blanks(); !fault && at_ < text_.size(); skip_blanks()) {
            if (peek() == '[')
                read_title(all.emplace_back());
            else
                read_entry(all.back().properties, key());
        }
        return all;
    }

    /// From an opening bracket past its closing one. `take` may be null.
    bool brackets(std::size_t depth, const FunctionRef<void(const Value&)>* take) {
        if (depth >= limits::nesting)
            return fail(at_, "the nesting is deeper than the limit of 128", Rule::limit);
        const std::size_t opened = at_++;
        const char closer = closer_of(text_[opened]);
        for (skip_blanks(); peek() != closer; skip_blanks()) {
            if (at_ == text_.size())
                return fail(opened, fmt::format("this '{}' is never closed", text_[opened]));
            const std::optional<Value> item = value(depth + 1);
            if (!item) return false;
            if (take != nullptr) (*take)(*item);
            skip_blanks();
            if (peek() == ',' || peek() == ':')
                ++at_;
            else if (at_ < text_.size() && peek() != closer)
                return expected(fmt::format("',' or '{}'", closer));
        }
        ++at_;
        return true;
    }

    std::optional<Flaw> fault;

private:
    char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
    std::string_view since(std::size_t start) const { return text_.substr(start, at_ - start); }

    Place place(std::size_t at) const {
        return {start_.file, start_.offset + static_cast<std::uint32_t>(at)};
    }

    bool fail(std::size_t at, std::string message, Rule rule = Rule::syntax) {
        if (!fault) fault = {rule, place(at).offset, std::move(message)};
        return false;
    }

    bool expected(std::string_view what) {
        const std::string_view rest = text_.substr(at_);
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        return fail(at_, fmt::format("expected {}, but found {}", what,
                                     line.empty() ? "no more" : quote(line)));
    }

    void skip_blanks() {
        for (; at_ < text_.size(); ++at_) {
            if (peek() == ';')
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1);
            else if (!is_blank(peek()))
                return;
        }
    }

    void skip_spaces() {
        while (peek() == ' ' || peek() == '\t') ++at_;
    }

    std::string_view word() {
        const std::size_t start = at_;
        while (is_word_character(peek())) ++at_;
        return since(start);
    }

    bool string() {
        const std::size_t start = at_;
        for (++at_; at_ < text_.size() && peek() != '"';) at_ += peek() == '\\' ? 2 : 1;
        const bool is_closed = at_ < text_.size();
        at_ = std::min(at_ + 1, text_.size());
        return is_closed || fail(start, "this string is never closed");
    }

    /// Such as `-1.5`, `&"name"`, `{"a": [1]}`, `Vector2(1, 2)` or `Array[int]([1])`.
    std::optional<Value> value(std::size_t depth) {
        const std::size_t start = at_;
        const bool is_named = !word().empty();
        if (peek() == '"') {
            if (!string()) return {};
        } else if (closer_of(peek()) != '\0') {
            if (!brackets(depth, nullptr)) return {};
        } else if (!is_named) {
            expected("a value");
            return {};
        }
        const std::size_t end = at_;
        skip_spaces();
        if (!is_named || peek() != '(')
            at_ = end;
        else if (!brackets(depth, nullptr))
            return {};
        return Value{since(start), place(start)};
    }

    /// A property's name, which is quoted only if it has to be.
    std::string_view key() {
        const std::size_t start = at_;
        if (peek() == '"') return string() ? text_.substr(start + 1, at_ - start - 2) : "";
        at_ = std::min(text_.find_first_of("=\r\n", at_), text_.size());
        if (peek() != '=') at_ = start;
        while (at_ > start && is_blank(text_[at_ - 1])) --at_;
        return since(start);
    }

    void read_entry(Values& values, std::string_view name) {
        skip_blanks();
        if (name.empty() || peek() != '=') {
            expected(name.empty() ? "'name = value'" : "'='");
            return;
        }
        ++at_;
        skip_blanks();
        if (const std::optional<Value> read = value(0)) values[name] = *read;
    }

    void read_header(Section& section) {
        const std::size_t opened = at_;
        section.place = place(opened);
        if (peek() != '[') {
            expected("'[gd_scene'");
            return;
        }
        ++at_;
        skip_blanks();
        section.tag = word();
        for (skip_blanks(); !fault && peek() != ']'; skip_blanks()) {
            if (at_ == text_.size() || peek() == '[') fail(opened, "this '[' is never closed");
            read_entry(section.fields, word());
        }
        if (!fault) ++at_;
    }

    void read_title(Section& section) {
        const std::size_t end = text_.find_first_of("]\r\n", at_);
        if (end == std::string_view::npos || text_[end] != ']') {
            fail(at_, "this '[' is never closed");
            return;
        }
        section.tag = text_.substr(at_ + 1, end - at_ - 1);
        at_ = end + 1;
    }

    std::string_view text_;
    Place start_;
    std::size_t at_ = 0;
};

/// Takes an escape, without its backslash, from the front of `text`.
void unescape(std::string_view& text, std::string& out) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == 'u' || letter == 'U') {
        const std::string_view digits = text.substr(0, letter == 'u' ? 4 : 6);
        std::uint32_t code = replacement_character;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
        text.remove_prefix(static_cast<std::size_t>(end - digits.data()));
        const bool is_character = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
        append_utf8(out, is_character ? static_cast<char32_t>(code) : replacement_character);
        return;
    }
    const std::size_t control = std::string_view("btnfr").find(letter);
    out += control == std::string_view::npos ? letter : "\b\t\n\f\r"[control];
}

}  // namespace

std::string_view Value::constructor() const {
    return text.ends_with(')') ? text.substr(0, text.find_first_of("([ \t")) : std::string_view();
}

void Value::for_each_item(FunctionRef<void(const Value&)> take) const {
    const std::size_t kind = std::string_view(")]}").find(text.empty() ? ' ' : text.back());
    if (kind == std::string_view::npos) return;
    const std::size_t opener = text.find("([{"[kind]);
    Lexer(text.substr(opener), {place.file, place.offset + static_cast<std::uint32_t>(opener)})
        .brackets(0, &take);
}

std::vector<Value> Value::items() const {
    std::vector<Value> all;
    for_each_item([&](const Value& item) { all.push_back(item); });
    return all;
}

std::string Value::string() const {
    if (!text.ends_with('"')) return std::string(text);
    std::string_view rest = text.substr(text.find('"') + 1);
    rest.remove_suffix(1);
    std::string out;
    while (!rest.empty()) {
        const char c = rest.front();
        rest.remove_prefix(1);
        if (c == '\\' && !rest.empty())
            unescape(rest, out);
        else
            out += c;
    }
    return out;
}

std::string Section::field(std::string_view key) const {
    const auto found = fields.find(key);
    return found == fields.end() ? std::string() : found->second.string();
}

const Value* Section::property(std::string_view key) const {
    const auto found = properties.find(key);
    return found == properties.end() ? nullptr : &found->second;
}

Sections parse_sections(const ImportedFile& file) {
    Lexer lexer(file.text, {file.id, 0});
    return {lexer.sections(), lexer.fault};
}

Sections parse_settings(const ImportedFile& file) {
    Lexer lexer(file.text, {file.id, 0});
    return {lexer.settings(), lexer.fault};
}

}  // namespace shapekit::godot
