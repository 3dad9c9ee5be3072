#pragma once

#include <orrery/base/error.hpp>
#include <orrery/base/value.hpp>
#include <orrery/model/ids.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Named data that plugins add to a trace. The host displays and exports it generically. The callbacks may be called
// from any thread and must capture everything by value.
namespace orrery {

class Progress;

/// The type of a column's values, which decides how they are formatted, aligned and sorted. Any value may be null.
/// A Timestamp, Duration or Bytes value is in the column's unit. For Unspecified, the host derives the type.
enum class ColumnType : std::uint8_t { Unspecified, Boolean, Integer, Double, String, Timestamp, Duration, Bytes };

/// An additional value per node or per event. It can be used to color, label and sort, and is exported.
struct ExtraColumn {
    enum class Subject : std::uint8_t { Nodes, Events };
    /// The color scale. Diverging is centered on 0; Highlight emphasizes true or non-zero values.
    enum class Scale : std::uint8_t { Sequential, Diverging, Category, Highlight };
    /// What the host may use a node column for. FilePath enables the file commands. Change is the difference of each
    /// total from a baseline; it labels the nodes and is the default color. SourceFile and SourceLine (from 1) locate
    /// a node in the source pane. Baseline is the total that a Change refers to. Nodes with a higher LabelPriority are
    /// labeled first; the default is 0.
    enum class Role : std::uint8_t { Plain, FilePath, Change, SourceFile, SourceLine, Baseline, LabelPriority };

    std::string name;
    std::string help{};
    Subject subject = Subject::Nodes;
    Scale scale = Scale::Sequential;
    std::string unit{};
    /// Each node's value is a sum over its subtree, so a transform that reshapes the tree recomputes it.
    bool isTotal = false;
    /// Returns the value for a NodeId or EventId::bits(), or null if there is none. Cache expensive work in a Lazy.
    std::function<Value(std::uint32_t)> value;
    ColumnType type = ColumnType::Unspecified;
    Role role = Role::Plain;
    /// Optional, for nodes: returns the value as it was at the recorded `time`, which the replay shows instead.
    std::function<Value(NodeId node, Time time)> valueAtTime{};
};

struct TableColumn {
    /// What a cell refers to, so that a pane can link to it. A Node, Group or Lane cell holds that id, an Event cell
    /// EventId::bits(), and a Label cell a node label. A SelfValue cell is the row's part of the total. A table
    /// with a SourceFile and a SourceLine column gives the source pane its costs by line. A Variable cell holds the
    /// name of one of Trace::variables.
    enum class Role : std::uint8_t {
        Plain,
        Node,
        Event,
        Group,
        Lane,
        Label,
        SelfValue,
        SourceFile,
        SourceLine,
        Variable
    };

    std::string name;
    std::string unit{};
    Role role = Role::Plain;
    ColumnType type = ColumnType::Unspecified;
};

/// A table of `rows` rows whose cells are computed on demand by `cell`.
struct Table {
    std::vector<TableColumn> columns;
    std::size_t rows = 0;
    std::function<Value(std::size_t row, std::size_t column)> cell;

    /// Returns a table that stores all `rows` in memory.
    static Table of(std::vector<TableColumn> columns, std::vector<Value::List> rows);
};

/// A named table that `make` builds on demand.
struct ExtraTable {
    std::string name;
    std::string title{};
    /// Whether `stats` prints the first rows.
    bool inSummary = false;
    std::function<Table(const Progress&)> make;
};

/// A kind of input defect that was repaired while loading, with its count. `name` is in snake_case.
struct Problem {
    std::string name;
    std::uint64_t count = 0;
    Place firstLocation{};
};

/// A transform that would resolve what a Note reports. The window offers it as a link with `title`.
struct SuggestedTransform {
    std::string title;
    std::string name;
    Value::Map settings{};
};

/// A message to the user about the trace. Warnings are also printed on every image of it.
struct Note {
    enum class Level : std::uint8_t { Info, Warning };

    Level level = Level::Info;
    std::string text;
    /// Optional: the name of the table whose first row the note describes. The window links to that row's cells.
    std::string tableName{};
    std::vector<SuggestedTransform> suggestions{};
};

} // namespace orrery
