#pragma once

#include <shapekit/check.h>

#include <vector>

#include "base/source.h"
#include "check/standard.h"
#include "check/survey.h"

namespace shapekit {

/// The `# shapekit: allow RULE` comments of one text.
class Allowances {
public:
    Allowances() = default;

    /// A comment that names no rule, or one that cannot be allowed, adds to `findings`.
    Allowances(const Source& source, Findings& findings);

    /// What is allowed on any line that `extent` touches.
    RuleSet at(Extent extent) const;

private:
    struct Line {
        std::size_t begin = 0;
        std::size_t end = 0;
        RuleSet allowed;
    };

    std::vector<Line> lines_;
};

/// What `options` make of a rule.
Severity severity_of(Rule rule, const CheckOptions& options);

/// Turns on the rules that whole projects are held to, unless `options` give them a severity.
void turn_on_project_rules(CheckOptions& options);

/// Drops the warnings of `unsupported`, if `options` turn that rule off.
void drop_silenced(Findings& findings, const CheckOptions& options);

/// In any letter case; null if there is none.
const RuleInfo* rule_named(std::string_view name);

/// What to say to someone who typed `word` for a rule.
std::string rule_help(std::string_view word);

}  // namespace shapekit
