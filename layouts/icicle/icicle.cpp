#include <orrery/plugin/entry.hpp>
#include <orrery/walk/tree_layout.hpp>

namespace orrery {
namespace {

class Icicle final : public TreeLayout {
public:
    Icicle() : TreeLayout(TreeDrawing::Areas) {}

    [[nodiscard]] StageInfo info() const override {
        std::vector<Parameter> parameters = treeParameters(Weight::Value, Spacing::Even);
        parameters.push_back(Parameter::flag("flip", false, "put the root at the bottom"));
        parameters.push_back(
            Parameter::flag("fit-levels", false,
                            "shrink the rows until all levels fit, as spacing says, instead of keeping "
                            "them even and tall enough for text"));
        return {"icicle", "rows of nodes with widths proportional to their values; a flame graph when flipped",
                parameters};
    }
    [[nodiscard]] int getMenuOrder() const override { return 4; }
    [[nodiscard]] std::unique_ptr<Projection> projection(const Settings& settings) const override {
        return rowProjection({.preferredGap = 32,
                              .widestGap = 64,
                              .rootAtBottom = settings.flag("flip"),
                              .fitsAllLevels = settings.flag("fit-levels")});
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::Icicle);
