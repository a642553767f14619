#include <nlohmann/json.hpp>

#include <algorithm>
#include <string>

#include "text/document_builder.h"

namespace shapekit {
namespace {

using Json = nlohmann::json;

/// Passes nlohmann's events on. They carry no position, so it follows them through the source.
class JsonEvents {
public:
    explicit JsonEvents(DocumentBuilder& builder) : builder_(builder), source_(builder.source()) {}

    bool null() {
        builder_.null(next_token());
        cursor_ += 4;
        return true;
    }
    bool boolean(bool /*value*/) { return word(); }
    bool number_integer(Json::number_integer_t /*value*/) { return word(); }
    bool number_unsigned(Json::number_unsigned_t /*value*/) { return word(); }
    bool number_float(double /*value*/, const std::string& /*text*/) { return word(); }
    static bool binary(const Json::binary_t& /*value*/) { return false; }
    bool key(const std::string& text) { return string(text); }
    bool start_object(std::size_t /*size*/) { return open(NodeKind::map); }
    bool start_array(std::size_t /*size*/) { return open(NodeKind::list); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool string(const std::string& text) {
        builder_.scalar(NodeKind::quoted, next_token(), text);
        cursor_ = closing_quote(source_, cursor_) + 1;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const Json::exception& error) {
        const std::size_t last_read = std::min(position, source_.size() + 1) - 1;
        const std::size_t offset = std::min(next_token(), last_read);
        if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr) {
            throw FatalFlaw(Rule::non_finite, offset, "this number is too large to hold");
        }
        if (last_read == source_.size()) {
            throw FatalFlaw(Rule::syntax, offset, "the JSON ends too early",
                            "close every quote and bracket; the file may have been cut short");
        }
        throw FatalFlaw(Rule::syntax, offset, "not valid JSON: " + cause(error.what()),
                        "look for a missing or extra comma, quote or bracket here");
    }

private:
    /// Leaves out the position and the token, which the finding shows by itself.
    static std::string cause(std::string_view message) {
        if (const auto dash = message.find(" - "); dash != std::string_view::npos) {
            message.remove_prefix(dash + 3);
        }
        return std::string{message.substr(0, message.find("; last read"))};
    }

    std::size_t end_of(std::string_view closer) const {
        const std::size_t found = source_.find(closer, cursor_ + 2);
        return found == std::string_view::npos ? source_.size() : found + closer.size();
    }

    std::size_t next_token() {
        while (cursor_ < source_.size()) {
            const char c = source_[cursor_];
            if (c == '/') {
                cursor_ = end_of(source_.substr(cursor_).starts_with("/*") ? "*/" : "\n");
            } else if (c == ' ' || c == ',' || c == ':' || c == '\n' || c == '\t') {
                ++cursor_;
            } else {
                break;
            }
        }
        return cursor_;
    }

    bool word() {
        const std::size_t start = next_token();
        cursor_ = std::min(source_.find_first_of(",]} \n\t/", start), source_.size());
        builder_.scalar(NodeKind::plain, start, source_.substr(start, cursor_ - start));
        return true;
    }

    bool open(NodeKind kind) {
        builder_.open(kind, next_token());
        ++cursor_;
        return true;
    }

    bool close() {
        cursor_ = next_token() + 1;
        builder_.close();
        return true;
    }

    DocumentBuilder& builder_;
    std::string_view source_;
    std::size_t cursor_ = 0;
};

}  // namespace

void parse_json(DocumentBuilder& builder) {
    JsonEvents events(builder);
    const std::string_view source = builder.source();
    Json::sax_parse(source.begin(), source.end(), &events, Json::input_format_t::json,
                    /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace shapekit
