#include "tables/table_registry.hpp"

#include "loader/plugin_call.hpp"
#include "loader/table_guard.hpp"
#include "system/usage_error.hpp"
#include "tables/built_in_tables.hpp"
#include "tables/cells.hpp"
#include "view/settings.hpp"

#include <orrery/base/names.hpp>
#include <orrery/plugin/transform.hpp>

#include <algorithm>
#include <cctype>
#include <iterator>

namespace orrery {
namespace {

using SharedTrace = std::shared_ptr<const Trace>;

TableEntry makeBuiltInEntry(const BuiltInTable& table, const SharedTrace& trace) {
    const auto makeFactory = [&](BuiltInTable::Builder build) -> TableEntry::Factory {
        return [build, trace](const Scope& scope, const Progress& progress) { return build(*trace, scope, progress); };
    };
    TableEntry entry;
    entry.name = table.name;
    entry.title = table.title;
    entry.describesWholeTrace = table.describesWholeTrace;
    entry.followsStatistics = table.followsStatistics;
    entry.isApplicable = [appliesTo = table.appliesTo, trace] { return appliesTo(*trace); };
    entry.make = makeFactory(table.build);
    if (table.buildRanking != nullptr) {
        entry.makeRanking = makeFactory(table.buildRanking);
    }
    return entry;
}

TableEntry makeTraceEntry(const ExtraTable& table, const SharedTrace& trace) {
    return {.name = table.name,
            .title = table.title.empty() ? table.name : table.title,
            .source = TableEntry::Source::Trace,
            .inSummary = table.inSummary,
            .make = [make = guardTable(table, trace).make](const Scope&, const Progress& progress) {
                return make(progress);
            }};
}

TableEntry makeReportEntry(const LoadedStage<Report>& report, const SharedTrace& trace,
                           const std::vector<StageConfig>& reports) {
    const StageInfo& info = report.info;
    const std::string pluginName = "the report " + info.name;
    Value::Map reportSettings;
    for (const StageConfig& config : reports) {
        if (config.name == info.name) {
            reportSettings = validateSettings(info.parameters, config.settings, pluginName);
        }
    }
    const auto* const scopedReport = dynamic_cast<const ScopedReport*>(report.stage.get());
    TableEntry entry{
        .name = info.name,
        .title = info.name,
        .source = TableEntry::Source::Report,
        .inSummary = report.stage->inSummary(),
        .describesWholeTrace = scopedReport == nullptr,
        .make = [name = info.name, stage = report.stage, scopedReport, trace,
                 settings = Settings(info.parameters, reportSettings)](const Scope& scope, const Progress& progress) {
            const auto make = [&](const Progress& /*progress*/) {
                return scopedReport != nullptr ? scopedReport->makeForScope(*trace, scope, settings, progress)
                                               : stage->make(*trace, settings, progress);
            };
            return guardTable({.name = name, .make = make}, trace).make(progress);
        }};
    entry.title.front() = static_cast<char>(std::toupper(entry.title.front()));
    entry.isApplicable = [stage = report.stage, trace, pluginName] {
        return callPlugin(pluginName, [&] { return stage->appliesTo(*trace); });
    };
    return entry;
}

} // namespace

std::optional<std::string> describeIgnoredScope(const TableEntry& table, const Scope& scope) {
    if (!table.describesWholeTrace || scope.isWholeTrace()) {
        return std::nullopt;
    }
    return "The table " + table.name + " describes the whole trace.";
}

TableRegistry::TableRegistry(const PluginRegistry& plugins, const Trace& trace,
                             const std::vector<StageConfig>& reports) {
    const auto sharedTrace = std::make_shared<const Trace>(trace);
    for (const BuiltInTable& table : getBuiltInTables()) {
        add(makeBuiltInEntry(table, sharedTrace));
    }
    for (const ExtraTable& table : trace.tables) {
        add(makeTraceEntry(table, sharedTrace));
    }
    for (const LoadedStage<Report>& report : plugins.reports) {
        if (std::ranges::find(trace.tables, report.info.name, &ExtraTable::name) == trace.tables.end()) {
            add(makeReportEntry(report, sharedTrace, reports));
        }
    }
}

void TableRegistry::add(TableEntry entry) {
    entry.make = [make = std::move(entry.make)](const Scope& scope, const Progress& progress) {
        return deriveColumnTypes(make(scope, progress), progress);
    };
    std::erase_if(entries_, [&](const TableEntry& existing) { return existing.name == entry.name; });
    entries_.push_back(std::move(entry));
}

std::vector<TableEntry> TableRegistry::listApplicable() const {
    std::vector<TableEntry> entries;
    std::ranges::copy_if(entries_, std::back_inserter(entries),
                         [](const TableEntry& entry) { return entry.isApplicable(); });
    return entries;
}

const TableEntry& TableRegistry::getEntry(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &TableEntry::name);
    if (found == entries_.end()) {
        throw UsageError(formatUnknownName("table", name, collectNames(entries_)));
    }
    return *found;
}

} // namespace orrery
