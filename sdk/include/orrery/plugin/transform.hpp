#pragma once

#include <orrery/model/trace.hpp>
#include <orrery/plugin/stage.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace orrery {

class Progress;
struct Scope;

/// A context menu item that adds the transform to the view, with `parameter` set from the clicked `target`.
struct MenuEntry {
    enum class Target : std::uint8_t {
        /// Anywhere on the canvas; no parameter is set.
        Canvas,
        /// `parameter` is set to the node's id in the transform's input.
        Node,
        /// For Label, Lane and Group, `parameter` is set to the name.
        Label,
        Lane,
        Group,
        /// Not a menu item: the keyboard shortcut for logical time toggles this transform.
        LogicalTime,
        /// An argument in the inspector; `parameter` is set to its key.
        Attribute,
    };

    enum class Requirement : std::uint8_t { None, Tree, Times, Messages };

    Target target = Target::Canvas;
    std::string title;
    std::string parameter{};
    /// Additional settings of the added stage.
    Value::Map settings{};
    /// Transforms to add after this one, unless the view already has them.
    std::vector<std::string> followUpTransforms{};
    /// The item is omitted for a trace that does not meet this requirement.
    Requirement requirement = Requirement::None;
    /// For Target::Node: a TextList parameter that is set to buildLabelPath() instead, unless that is empty or very
    /// long.
    std::string pathParameter{};
    /// Distinguishes the entries of one transform in their command ids, which are "transform.NAME.ID".
    std::string id{};
};

/// A stage that computes a new trace from a trace.
class Transform : public Stage {
public:
    [[nodiscard]] virtual std::vector<MenuEntry> menuEntries() const { return {}; }
    /// Returns the names of the transforms that use this one's result, so that it must precede them.
    [[nodiscard]] virtual std::vector<std::string> listDependentTransforms() const { return {}; }

    [[nodiscard]] virtual Trace apply(const Trace& trace, const Settings& settings, const Progress& progress) const = 0;
};

/// A stage that computes a table from any trace. The table has the name of the stage.
class Report : public Stage {
public:
    /// Returns whether the report is relevant to `trace`. Must be fast: it is called to populate menus.
    [[nodiscard]] virtual bool appliesTo(const Trace& trace) const = 0;

    /// Returns whether `stats` prints the first rows.
    [[nodiscard]] virtual bool inSummary() const { return false; }

    /// Returns the table. It may outlive `trace`, so it must keep copies of the data that it needs.
    [[nodiscard]] virtual Table make(const Trace& trace, const Settings& settings, const Progress& progress) const = 0;
};

/// A Report whose table follows the selection, and the flags --from, --to, --lanes and --root.
class ScopedReport : public Report {
public:
    [[nodiscard]] virtual Table makeForScope(const Trace& trace, const Scope& scope, const Settings& settings,
                                             const Progress& progress) const = 0;

    [[nodiscard]] Table make(const Trace& trace, const Settings& settings, const Progress& progress) const final;
};

} // namespace orrery
