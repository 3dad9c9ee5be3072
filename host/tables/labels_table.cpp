#include "tables/labels_table.hpp"

#include "tables/label_statistics.hpp"
#include "tables/table_builder.hpp"
#include "view/field.hpp"
#include "view/node_fields.hpp"

#include <orrery/base/sort.hpp>
#include <orrery/table/columns.hpp>

namespace orrery {
namespace {

using DistributionColumn = std::pair<const char*, double Distribution::*>;

void addComparisonColumns(TableBuilder& builder, const Column<LabelStatistics>& rows, const ExtraColumn& changeColumn) {
    builder.addColumn(makeQuantityColumn("baseline", changeColumn.unit),
                      [rows, unit = changeColumn.unit](const Trace& trace, std::uint32_t row) {
                          // A differential profile records only the change.
                          const bool isDerived = std::isnan(rows[row].selfBaseline) && unit == trace.valueUnit;
                          const double baseline =
                              isDerived ? rows[row].selfValue - rows[row].selfChange : rows[row].selfBaseline;
                          return std::isnan(baseline) ? Value() : Value(baseline);
                      });
    builder.addMemberColumn(makeQuantityColumn("delta", changeColumn.unit), rows, &LabelStatistics::selfChange);
}

Table tabulateLabels(const Trace& trace, const Scope& scope, const std::vector<DistributionColumn>& distributionColumns,
                     const Progress& progress) {
    const Column<LabelStatistics> rows = computeLabelStatistics(trace, scope, progress);
    TableBuilder builder(trace);
    builder.addLabelColumn("label", rows, &LabelStatistics::label);
    builder.addMemberColumn(makeColumn("nodes", ColumnType::Integer), rows, &LabelStatistics::nodeCount);
    builder.addMemberColumn(describeNodeField(trace, NodeField::Self), rows, &LabelStatistics::selfValue);
    builder.addMemberColumn(makeQuantityColumn("total", trace.valueUnit), rows, &LabelStatistics::totalValue);
    if (!trace.nodes.cpuTime.empty()) {
        builder.addMemberColumn(makeQuantityColumn("cpu", trace.timeUnit), rows, &LabelStatistics::cpuTime);
    }
    if (const ExtraColumn* const changeColumn = findTotalColumn(trace, ExtraColumn::Role::Change)) {
        addComparisonColumns(builder, rows, *changeColumn);
    }
    for (const DistributionColumn& column : distributionColumns) {
        builder.addColumn(
            makeQuantityColumn(column.first, trace.valueUnit),
            [rows, member = column.second](const Trace&, std::uint32_t row) { return rows[row].distribution.*member; });
    }
    return std::move(builder).build(
        sortIndexes(rows.size(), [&](std::uint32_t row) { return makeDescendingKey(rows[row].selfValue); }));
}

} // namespace

Table buildLabelsTable(const Trace& trace, const Scope& scope, const Progress& progress) {
    return tabulateLabels(trace, scope,
                          {{"mean", &Distribution::mean},
                           {"median", &Distribution::median},
                           {"p95", &Distribution::percentile95},
                           {"max", &Distribution::maximum}},
                          progress);
}

Table buildLabelRanking(const Trace& trace, const Scope& scope, const Progress& progress) {
    // Without times, a node is no single call, so the distribution says little.
    if (!trace.hasNodeTimes()) {
        return tabulateLabels(trace, scope, {}, progress);
    }
    return tabulateLabels(trace, scope, {{"median", &Distribution::median}, {"max", &Distribution::maximum}}, progress);
}

} // namespace orrery
