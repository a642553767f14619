#include <shapekit/check.h>

#include <array>

namespace shapekit {
namespace {

constexpr bool adjustable = true;
constexpr bool always = false;

// The manual's page of rules is tested against this table.
constexpr auto table = std::to_array<RuleInfo>({
    {Rule::syntax, "syntax", Severity::error, always, "The text cannot be read.",
     "A word is not a keyword or a number, a shape has too few or too many numbers, or JSON or "
     "YAML is malformed. Reading goes on at the next shape, so one run shows every such mistake.",
     "", "cirle 1 0 0"},
    {Rule::vertex_count, "vertex-count", Severity::error, always,
     "A polygon's count is not the number of vertices that follow.",
     "Either the count or the list is wrong, and only the author knows which. Five numbers "
     "(tx ty sx sy a) come between the count and the first vertex.",
     "", "poly 4 0 0 1 1 0 0 0 1 0 0 1"},
    {Rule::limit, "limit", Severity::error, always, "The input is larger than shapekit takes.",
     "Sizes, counts, nesting and coordinates have limits, so that a damaged file is refused at "
     "once and does not use up memory. The message names the limit.",
     "", "circle 1 2e9 0"},
    {Rule::corrupt, "corrupt", Severity::error, always, "A binary file is damaged.",
     "It was cut short or changed after it was written, often by a transfer or a checkout that "
     "took it for text. Make it again from its source."},
    {Rule::unsupported, "unsupported", Severity::error, always,
     "The file is of a later version, or of a kind that shapekit does not read.",
     "Use a later shapekit, or export the file in a format that this one reads."},
    {Rule::missing_file, "missing-file", Severity::error, always,
     "A file that another one names cannot be read.",
     "Paths are relative to the file that holds them, not to the working folder."},
    {Rule::unknown_key, "unknown-key", Severity::error, always,
     "A scene, a settings file or an asset has a key that means nothing there.",
     "A mistyped key would leave its default in force without a word. The nearest key is offered."},
    {Rule::duplicate_key, "duplicate-key", Severity::error, always,
     "A key, or a name that must be unique, is given twice.",
     "Readers of JSON and YAML differ on which one counts. Keep one."},
    {Rule::unknown_name, "unknown-name", Severity::error, always, "A name refers to nothing.",
     "No shape, body or rule has that name. The nearest one is offered."},
    {Rule::bad_value, "bad-value", Severity::error, always,
     "A value is missing, of the wrong kind or out of range.",
     "The message says what the key takes."},
    {Rule::empty, "empty", Severity::error, adjustable, "A file or a body has no shapes.",
     "Such a body collides with nothing. An export that went wrong often leaves one.", "",
     "# nothing yet"},
    {Rule::non_finite, "non-finite", Severity::error, always, "A number is infinite or NaN.",
     "It spreads to every body that the shape meets. Look for a division by zero in whatever "
     "wrote the file.",
     "", "circle 1 nan 0"},
    {Rule::non_positive_size, "non-positive-size", Severity::error, adjustable,
     "A radius, a width or a height is 0 or less.",
     "The shape has no inside and no mass. To mirror a box, give it a negative scale.", "",
     "box 20 0 0 0 1 1 0"},
    {Rule::zero_scale, "zero-scale", Severity::error, adjustable, "A scale is 0.",
     "It flattens the shape to a line. A shape at its own size has the scales 1 1.", "",
     "box 2 2 0 0 0 1 0"},
    {Rule::too_few_vertices, "too-few-vertices", Severity::error, adjustable,
     "A polygon has fewer than 3 vertices.",
     "A point or a line has no inside. For a wall, use a thin box.", "",
     "poly 2 0 0 1 1 0 0 0 1 0"},
    {Rule::vertex_limit, "vertex-limit", Severity::error, adjustable,
     "A polygon has more vertices than the limit, which is 8 unless it is set.",
     "Engines keep a polygon in an array of fixed size. If yours takes more, say so with "
     "--max-vertices or max_vertices.",
     "Splits it into convex pieces within the limit.",
     "poly 9 0 0 1 1 0 0 0 2 -1 4 0 5 2 5 4 3 6 1 6 -1 4 -1 2"},
    {Rule::duplicate_vertex, "duplicate-vertex", Severity::error, adjustable,
     "A vertex repeats its neighbour.",
     "An edge without length has no direction, so contacts with it are lost. Polygons close by "
     "themselves: do not repeat the first vertex at the end. The other rules judge the polygon "
     "without the repeat.",
     "Drops the repeat.", "poly 4 0 0 1 1 0 0 0 1 0 0 1 0 0"},
    {Rule::degenerate, "degenerate", Severity::error, adjustable,
     "All of a polygon's vertices lie on one line.",
     "It has no inside and no mass. Remove it, or use a thin box.", "",
     "poly 3 0 0 1 1 0 0 0 1 1 2 2"},
    {Rule::self_intersecting, "self-intersecting", Severity::error, adjustable,
     "Two edges of a polygon cross or touch.",
     "It is not clear which region is meant. Usually two vertices have changed places: list them "
     "in order around the outline.",
     "", "poly 4 0 0 1 1 0 0 0 2 2 2 0 0 2"},
    {Rule::winding, "winding", Severity::error, adjustable, "A polygon is clockwise.",
     "Its edges face inwards, so engines miss contacts or find false ones. The order is judged as "
     "written, before any scale. If y points down on your screen, say so with --y-axis down or "
     "y_axis.",
     "Reverses the vertices.", "poly 3 0 0 1 1 0 0 0 0 1 1 0"},
    {Rule::concave, "concave", Severity::error, adjustable, "A polygon has a dent.",
     "Engines collide convex polygons only, and fill the dent or misjudge it.",
     "Splits it into convex pieces that cover the same region.",
     "poly 5 0 0 1 1 0 0 0 4 0 4 4 2 1 0 4"},
    {Rule::collinear_vertex, "collinear-vertex", Severity::warning, adjustable,
     "A vertex is within a millionth of the polygon's size of the line through its neighbours.",
     "It adds nothing to the outline, and rounding can turn it into a dent.", "Drops the vertex.",
     "poly 4 0 0 1 1 0 0 0 1 0 2 0 0 2"},
    {Rule::sliver, "sliver", Severity::warning, adjustable,
     "A polygon's area is under 1% of its diameter squared.",
     "A needle gives unsteady contacts, and is often left over from cutting up an outline. Join "
     "it to a neighbour, or use a box where a thin shape is meant.",
     "", "poly 3 0 0 1 1 0 0 0 100 0 50 1"},
    {Rule::precision, "precision", Severity::warning, adjustable,
     "A shape is valid, but not once it is rounded to 32-bit floats.",
     "Most games load shapes as floats, which hold about seven digits. Move the shape nearer to "
     "its origin, and place the body instead.",
     "", "poly 3 0 0 1 1 0 100000000 0 100000001 0 100000000 1"},
    {Rule::degrees, "degrees", Severity::warning, adjustable,
     "An angle is above 2 pi and a multiple of 15.",
     "Angles are in radians, and this one looks like degrees. Multiply it by pi / 180.", "",
     "box 2 1 0 0 1 1 90"},
    {Rule::duplicate_shape, "duplicate-shape", Severity::warning, adjustable,
     "A body has the same shape twice.",
     "The copy costs time, and most engines count its mass and its contacts again.",
     "Drops the copy.", "circle 1 0 0 circle 1 0 0"},
    {Rule::engine_limit, "engine-limit", Severity::error, adjustable,
     "The target engine would reject a polygon or lose some of its vertices.",
     "With --target box2d, each polygon is scaled to metres by --scale and held to Box2D's "
     "limits: 8 vertices, no two within 2 cm, none within 1 cm of the line through its "
     "neighbours. Simplify the outline, or check the scale.",
     "", "poly 3 0 0 1 1 0 0 0 0.01 0 0 0.01"},
    {Rule::starts_overlapping, "starts-overlapping", Severity::warning, adjustable,
     "A scene's dynamic body starts deep inside another body.",
     "The first steps push them apart, which is seldom what the scene is meant to show. Move one "
     "of them, or filter the pair."},
    {Rule::extension, "extension", Severity::off, adjustable,
     "The text has something that a reader of the plain ASCII format would not take.",
     "Comments, commas, brackets, capitals, an f after a number and anything beyond ASCII are "
     "shapekit's additions. Turn this rule on if your game reads the files with its own loader.",
     "", "circle 1.0f, 0, 0"},
    {Rule::starts_outside_limits, "starts-outside-limits", Severity::warning, adjustable,
     "A scene's joint starts at a position that its limits forbid.",
     "The first steps pull it inside them. Angles and travel count from 0 as the scene starts, so "
     "their limits should include 0. A distance joint's limits should include the distance "
     "between its anchors."},
    {Rule::gap, "gap", Severity::off, adjustable,
     "A crack that opens onto a floor is narrower than the setting gap.",
     "Feet, wheels and rays catch in a crack that nobody sees. Close it, or make it a pit that is "
     "plainly meant. Static solid shapes are judged together, so seams do not count. --gap or the "
     "key gap gives the width and turns the rule on.",
     "", "box 4 1 2 0 1 1 0 box 4 1 6.05 0 1 1 0"},
    {Rule::lip, "lip", Severity::off, adjustable,
     "A step in a floor is lower than the setting lip.",
     "A body that slides along the floor stops dead at a step that nobody sees. Bring both sides "
     "level, or join them with a ramp. Static solid shapes are judged together. --lip or the key "
     "lip gives the height and turns the rule on.",
     "", "box 4 1 2 0 1 1 0 box 4 1 6 0.03 1 1 0"},
    {Rule::detached_shape, "detached-shape", Severity::off, adjustable,
     "A collider in a Godot or Unity file belongs to no body.",
     "The engine gives it no collision, though the editor draws it. In Godot, make it a direct "
     "child of a body or an area. --all and include turn the rule on."},
    {Rule::scaled_body, "scaled-body", Severity::off, adjustable,
     "A body in a Godot or Unity file has a scale that the engine ignores.",
     "The editor shows one size, and the game collides at another. Leave the body at scale 1, and "
     "give its shapes the size that is meant. --all and include turn the rule on."},
    {Rule::far_from_origin, "far-from-origin", Severity::off, adjustable,
     "A body's shapes lie so far from its origin that the target engine loses its inertia.",
     "Box2D works out inertia about the origin in 32-bit floats, and then subtracts nearly all of "
     "it. The body spins wrongly, or an assertion fails. Draw the shapes around the origin, and "
     "place the body instead. It needs --target box2d; --all and include turn the rule on.",
     "", "box 1 1 5000 0 1 1 0"},
});

constexpr bool in_order() {
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (static_cast<std::size_t>(table[i].rule) != i) return false;
    }
    return true;
}
static_assert(in_order());

}  // namespace

std::span<const RuleInfo> rules() { return table; }

std::string_view name(Rule rule) { return table.at(static_cast<std::size_t>(rule)).name; }

std::string_view name(Severity severity) {
    constexpr std::array names{"off", "warning", "error"};
    return names.at(static_cast<std::size_t>(severity));
}

}  // namespace shapekit
