#pragma once

#include "session/selection/source_location.hpp"
#include "tables/table_registry.hpp"

#include <orrery/model/trace.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// What the first row of a note's table refers to, by the roles of its columns.
struct NoteReferences {
    struct TableName {
        std::string name;
        std::string title;
    };

    /// The trace that `node` belongs to.
    std::shared_ptr<const Trace> trace{};
    NodeId node = noNode;
    std::optional<SourceLocation> location{};
    std::string variableName{};
    /// The note's table and, if it names a variable, the other tables of the trace that have a Variable column.
    std::vector<TableName> tables{};
};

/// Computes some of `entries`, the tables of `trace`, so call it in a job. Returns no references if none of them is
/// called `tableName`.
NoteReferences findNoteReferences(const std::vector<TableEntry>& entries, const std::shared_ptr<const Trace>& trace,
                                  const std::string& tableName, const Progress& progress);

} // namespace orrery
