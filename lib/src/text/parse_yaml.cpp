#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // Else its bare declaration looks like a slip for our Node.
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <istream>
#include <streambuf>

#include "base/unicode.h"
#include "base/words.h"
#include "text/document_builder.h"
#include "text/yaml_faults.h"

namespace shapekit {
namespace {

/// Gives yaml-cpp the source a little at a time, and guards against two of its habits.
class Feed : public std::streambuf {
public:
    explicit Feed(std::string_view source) : rest_(source) {}

    /// Call at each event.
    void note_progress() { open_brackets_ = 0; }

    /// Whether the feed was cut because brackets were opened far beyond the limit.
    bool was_cut() const { return was_cut_; }

protected:
    int_type underflow() override {
        // yaml-cpp scans a bracket to its end, at 200 bytes a token, before it gives any event.
        was_cut_ = was_cut_ || open_brackets_ > 100 * static_cast<std::ptrdiff_t>(limits::nesting);
        if (ending_.empty() || was_cut_) return traits_type::eof();
        chunk_ = rest_.substr(0, 2048);
        rest_.remove_prefix(chunk_.size());
        if (rest_.empty()) chunk_ += std::exchange(ending_, {});
        for (const char c : chunk_) {
            if (c == '[' || c == '{') ++open_brackets_;
            if (c == ']' || c == '}') --open_brackets_;
        }
        setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
        return traits_type::to_int_type(chunk_[0]);
    }

private:
    std::string_view rest_;
    /// yaml-cpp lets a quote stay open if a line break ends the text, but not if a comment does.
    std::string_view ending_ = "\n#";
    std::string chunk_;
    std::ptrdiff_t open_brackets_ = 0;
    bool was_cut_ = false;
};

/// Whether the scalar at `offset`, after any anchor and tag, is UTF-8 in double quotes.
bool is_utf8_in_quotes(std::string_view source, std::size_t offset) {
    while (offset < source.size() && (source[offset] == '&' || source[offset] == '!'))
        offset = source.find_first_not_of(" \t\n", source.find_first_of(" \t\n", offset));
    return offset < source.size() && source[offset] == '"' &&
           is_utf8(source.substr(offset, closing_quote(source, offset) - offset));
}

/// yaml-cpp gives the escapes `\_` and `\N` as bytes of Latin-1, amid the UTF-8 of the rest.
std::string latin1_to_utf8(std::string_view value) {
    std::string text;
    while (!value.empty()) {
        const Character character = first_character(value);
        append_utf8(text, character.valid ? character.code : static_cast<unsigned char>(value[0]));
        value.remove_prefix(character.size);
    }
    return text;
}

class YamlEvents : public YAML::EventHandler {
public:
    YamlEvents(DocumentBuilder& builder, Feed& feed) : builder_(builder), feed_(feed) {}

    /// Where the last node starts.
    std::size_t offset() const { return offset_; }
    std::size_t document_offset() const { return document_offset_; }

    void OnDocumentStart(const YAML::Mark& mark) override {
        document_offset_ = at(mark);
        ++documents_;
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (documents_ == 1) builder_.null(at(mark), anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        builder_.alias(start(mark, {}), anchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        const bool is_text = tag == "!" || tag.ends_with(":str");
        const NodeKind kind = is_text ? NodeKind::quoted : NodeKind::plain;
        const std::size_t offset = start(mark, tag);
        const bool has_latin1 = !is_utf8(value) && is_utf8_in_quotes(builder_.source(), offset);
        builder_.scalar(kind, offset, has_latin1 ? latin1_to_utf8(value) : value, anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        builder_.open(NodeKind::list, start(mark, tag), anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        builder_.open(NodeKind::map, start(mark, tag), anchor);
    }
    void OnSequenceEnd() override { builder_.close(); }
    void OnMapEnd() override { builder_.close(); }

private:
    static bool is_plain_data(std::string_view tag) {
        constexpr std::string_view standard = "tag:yaml.org,2002:";
        constexpr auto kinds = std::to_array<std::string_view>(
            {"str", "int", "float", "bool", "seq", "map", "merge", "python/tuple"});
        if (!tag.starts_with(standard)) return tag.empty() || tag == "?" || tag == "!";
        return std::ranges::find(kinds, tag.substr(standard.size())) != kinds.end();
    }

    std::size_t at(const YAML::Mark& mark) {
        feed_.note_progress();
        offset_ = std::min<std::size_t>(std::max(mark.pos, 0), builder_.source().size());
        return offset_;
    }

    std::size_t start(const YAML::Mark& mark, std::string_view tag) {
        if (documents_ > 1) {
            throw FatalFlaw(Rule::syntax, document_offset_,
                            "more text follows the end of the document",
                            "keep one document a file, with its top keys equally indented");
        }
        if (!is_plain_data(tag)) {
            throw FatalFlaw(Rule::unsupported, at(mark),
                            fmt::format("the YAML tag {} is not supported", quote(tag)),
                            "write the value itself, and quote text that starts with `!`");
        }
        return at(mark);
    }

    DocumentBuilder& builder_;
    Feed& feed_;
    std::size_t offset_ = 0;
    std::size_t document_offset_ = 0;
    int documents_ = 0;
};

}  // namespace

void parse_yaml(DocumentBuilder& builder) {
    refuse_no_break_spaces(builder.source());
    Feed feed(builder.source());
    YamlEvents events(builder, feed);
    try {
        std::istream stream(&feed);
        YAML::Parser parser(stream);
        // Empty documents may follow. On a stray comma yaml-cpp gives them for ever, in one place.
        for (std::size_t previous = std::string_view::npos; parser.HandleNextDocument(events);) {
            if (std::exchange(previous, events.document_offset()) == events.document_offset()) {
                throw FatalFlaw(Rule::syntax, events.document_offset(),
                                "this stands outside any list or map", "remove it");
            }
        }
    } catch (const YAML::Exception& error) {
        if (!feed.was_cut())
            throw explain_yaml_error(error.msg, std::max(error.mark.pos, 0), builder.source(),
                                     events.offset());
    }
    if (feed.was_cut()) throw too_deep(events.offset());
}

}  // namespace shapekit
