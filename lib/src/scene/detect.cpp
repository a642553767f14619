#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <algorithm>

#include "base/unicode.h"
#include "base/words.h"
#include "scene/keys.h"

// Scans for keys without parsing, so that a scene with a syntax error is still known as one.

namespace shapekit {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

/// What the keys seen so far say.
class Evidence {
public:
    void see(std::string_view key, bool at_top) {
        // Other tools' JSON has keys like a scene's, but not beside `version` or `bodies`.
        constexpr auto certain = scene_keys::words("shapes", "emitters");
        if (!at_top) {
            has_body_shape_ |= has_bodies_ && key == "shape";
        } else if (key == "bodies" || key == "version") {
            has_bodies_ |= key == "bodies";
            has_frame_ = true;
        } else {
            is_certain_ |= std::ranges::find(certain, key) != certain.end();
            has_setting_ |= std::ranges::find(scene_keys::top, key) != scene_keys::top.end();
        }
    }

    bool is_scene() const { return is_certain_ || has_body_shape_ || (has_frame_ && has_setting_); }

private:
    bool is_certain_ = false;
    bool has_frame_ = false;
    bool has_bodies_ = false;
    bool has_setting_ = false;
    bool has_body_shape_ = false;
};

/// Splits YAML or JSON into words, quoted texts and punctuation, less the comments.
class Tokens {
public:
    explicit Tokens(std::string_view text) : text_(text) {}

    /// Empty at the end.
    std::string_view next() {
        skip_blanks_and_comments();
        const std::size_t start = at_;
        if (at_ == text_.size()) return {};
        column_ = start - line_start_;
        const char first = text_[at_++];
        if (first == '"' || first == '\'') {
            while (at_ < text_.size() && text_[at_] != first && text_[at_] != '\n') {
                at_ += first == '"' && text_[at_] == '\\' ? 2 : 1;
            }
            at_ = std::min(at_ + (at_ < text_.size() && text_[at_] == first ? 1 : 0), text_.size());
        } else if (!ends_word(first)) {
            while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
        }
        return text_.substr(start, at_ - start);
    }

    /// Of the last token.
    std::size_t column() const { return column_; }

private:
    static bool ends_word(char c) {
        return static_cast<unsigned char>(c) <= ' ' || c == ':' || c == ',' || c == '[' ||
               c == ']' || c == '{' || c == '}';
    }

    void skip_blanks_and_comments() {
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (c == '#' || (c == '%' && at_ == line_start_) ||
                (c == '/' && text_.substr(at_, 2) == "//")) {
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
            } else if (blanks.find(c) == npos) {
                return;
            } else {
                ++at_;
                if (c == '\n' || c == '\r') line_start_ = at_;
            }
        }
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    std::size_t column_ = 0;
};

std::string_view unquoted(std::string_view word) {
    const bool is_quoted = word.size() >= 2 && (word.front() == '"' || word.front() == '\'');
    return is_quoted ? word.substr(1, word.size() - 2) : word;
}

bool has_scene_keys(std::string_view text) {
    Tokens tokens(text);
    std::string_view word = tokens.next();
    if (word == "---") word = tokens.next();
    const bool is_flow = word == "{";
    const std::size_t margin = tokens.column();
    std::size_t column = margin;
    std::string_view token = tokens.next();
    if (!is_flow && token != ":") return false;

    Evidence evidence;
    int depth = 0;
    for (; !token.empty() && !evidence.is_scene(); token = tokens.next()) {
        if (token == ":") evidence.see(unquoted(word), depth == 0 && (is_flow || column == margin));
        if (token == "{" || token == "[") ++depth;
        if (token == "}" || token == "]") --depth;
        word = token;
        column = tokens.column();
    }
    return evidence.is_scene();
}

}  // namespace

bool is_scene(std::string_view content, std::string_view name) {
    const std::string lower = lower_case(name);
    const auto ends_name = [&](std::string_view end) { return lower.ends_with(end); };
    if (std::ranges::any_of(scene_keys::words(".scene.yaml", ".scene.yml", ".scene.json"),
                            ends_name)) {
        return true;
    }
    // An asset with a misplaced key is still an asset.
    if (std::ranges::any_of(scene_keys::words(".shape.yaml", ".shape.json"), ends_name))
        return false;
    std::string storage;
    const Result<std::string_view> text =
        encoding_of(content) == Encoding::utf8 ? content : decode_text(content, name, storage);
    // A tileset may have a `grid`, and an export a body that is called "shapes".
    return text && has_scene_keys(*text) && format_of(content, name).native;
}

}  // namespace shapekit
