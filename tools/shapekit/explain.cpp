#include <shapekit/check.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "command.h"
#include "output.h"

namespace shapekit::tool {
namespace {

std::string rule_row(const RuleInfo& rule) {
    return fmt::format("{:<19} {:<8} {:<8} {}\n", rule.name, name(rule.severity),
                       rule.repair.empty() ? "" : "fixable", rule.summary);
}

std::string rule_text(const RuleInfo& rule) {
    std::string text =
        fmt::format("{} ({})\n\n{}\n{}", styled(rule.name, TextStyle::bold), name(rule.severity),
                    wrapped(rule.summary), wrapped(rule.explanation));
    if (!rule.example.empty()) text += fmt::format("\nExample:\n    {}\n", rule.example);
    if (!rule.repair.empty()) text += fmt::format("\nWith --fix:\n    {}\n", rule.repair);
    if (rule.rule == Rule::gap || rule.rule == Rule::lip) {
        text += fmt::format("\nTo turn it on, in shapekit.yaml:\n    {}: 0.1\n", rule.name);
    } else if (rule.rule == Rule::unsupported) {
        text += "\nTo silence its warnings, in shapekit.yaml:\n    rules: {unsupported: off}\n";
    } else if (rule.adjustable) {
        text += fmt::format("\nTo change it, in shapekit.yaml:\n    rules: {{{}: {}}}\n", rule.name,
                            rule.severity == Severity::off ? "warning" : "off");
    }
    return text;
}

std::string rule_json(const RuleInfo& rule) {
    return fmt::format(
        R"({{"rule": "{}", "severity": "{}", "adjustable": {}, "fixable": {}, "summary": {}, )"
        R"("explanation": {}, "fix": {}, "example": {}}})",
        rule.name, name(rule.severity), rule.adjustable, !rule.repair.empty(),
        json_string(rule.summary), json_string(rule.explanation), json_string(rule.repair),
        json_string(rule.example));
}

class Explain final : public Command {
public:
    About about() const override {
        return {"explain",
                "Describe a rule, or list them all",
                {"shapekit explain winding", "shapekit explain --format json"}};
    }

    void describe(Options& options) override {
        Option& rule = options.argument("RULE", rule_, "A rule, as findings name it");
        rule.required = false;
        for (const RuleInfo& info : rules()) names_.push_back(info.name);
        rule.choices = names_;
        options.choice("--format", json_, {{"text", false}, {"json", true}}, "How to print it");
    }

    Exit run() override {
        if (rule_.empty()) return list();
        const auto rule = std::ranges::find(rules(), lower_case(rule_), &RuleInfo::name);
        if (rule == rules().end()) {
            constexpr std::array expectations{"touch", "never_touch", "at_rest", "inside",
                                              "max_depth"};
            if (std::ranges::count(expectations, rule_) > 0)
                return usage_error(quote(rule_) + " is an expectation of a scene, not a rule",
                                   "see 'man shapekit-scene'");
            const std::string help = suggestion(rule_, names_);
            return usage_error(fmt::format("unknown rule {}", quote(rule_)),
                               help.empty() ? "'shapekit explain' lists the rules" : help);
        }
        print(json_ ? rule_json(*rule) + "\n" : rule_text(*rule));
        return Exit::done;
    }

private:
    Exit list() const {
        std::string_view before = "{\"rules\": [\n  ";
        for (const RuleInfo& rule : rules()) {
            print(json_ ? std::string(before) + rule_json(rule) : rule_row(rule));
            before = ",\n  ";
        }
        if (json_) print("]}\n");
        return Exit::done;
    }

    std::vector<std::string_view> names_;
    std::string rule_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace shapekit::tool
