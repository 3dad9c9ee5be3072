#pragma once

#include "loader/plugin_registry.hpp"
#include "view/view.hpp"

#include <orrery/table/scope.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A table that is computed on demand. Its callbacks may run on any thread, and may outlive the registry.
struct TableEntry {
    /// Who provides the table: the host, a format or a transform (in Trace::tables), or a Report plugin.
    enum class Source : std::uint8_t { BuiltIn, Trace, Report };
    using Factory = std::function<Table(const Scope& scope, const Progress& progress)>;

    std::string name;
    std::string title{};
    Source source = Source::BuiltIn;
    /// Whether `stats` prints the first rows before its statistics.
    bool inSummary = false;
    /// Whether `make` ignores its scope.
    bool describesWholeTrace = true;
    /// Returns whether the table is relevant to the trace. One that is not can still be requested by name.
    std::function<bool()> isApplicable = [] { return true; };
    Factory make;
    /// Set for statistics, which sum a SelfValue column by a Label or Lane column: returns the most significant rows
    /// first, and omits those without information.
    Factory makeRanking{};
    /// Whether the text of `stats` has the first rows after its statistics.
    bool followsStatistics = false;

    [[nodiscard]] bool isStatistics() const { return makeRanking != nullptr; }
};

/// Returns the unescaped sentence that tells the user that `table` ignores `scope`, or nullopt if it does not, or if
/// `scope` is the whole trace.
std::optional<std::string> describeIgnoredScope(const TableEntry& table, const Scope& scope);

/// The tables of one trace, for `stats`, `export` and the panes. Every column that they return has a type.
class TableRegistry {
public:
    /// Registers the built-in tables, those in `trace`, then those of the Report plugins with the settings in
    /// `reports`. A plugin's table replaces a built-in one of the same name. Computes none of them.
    TableRegistry(const PluginRegistry& plugins, const Trace& trace, const std::vector<StageConfig>& reports = {});

    /// Appends `entry`, and removes any table of the same name.
    void add(TableEntry entry);

    [[nodiscard]] const std::vector<TableEntry>& getEntries() const { return entries_; }
    [[nodiscard]] std::vector<TableEntry> listApplicable() const;
    /// Throws UsageError, suggesting the closest valid name, if no table is called `name`.
    [[nodiscard]] const TableEntry& getEntry(std::string_view name) const;

private:
    std::vector<TableEntry> entries_;
};

} // namespace orrery
