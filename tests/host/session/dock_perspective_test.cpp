#include "session/panes/dock_perspective.hpp"
#include "support/catch.hpp"

namespace orrery::test {
namespace {

// The keys are sorted, as in the result of sanitizeDockPerspective().
constexpr std::string_view defaultPerspective =
    "layout2|dir=5;layer=0;name=image;prop=100000;row=0;state=256|"
    "dir=2;floath=420;floatw=420;floatx=-1;floaty=-1;layer=1;minw=140;name=inspector;pos=0;prop=160000;row=0;"
    "state=2098684|dock_size(2,1,0)=370|";

std::string modifyPerspective(std::string_view from, std::string_view to) {
    std::string text(defaultPerspective);
    return text.replace(text.find(from), from.size(), to);
}

std::string sanitizeForOneDisplay(std::string_view stored) {
    return sanitizeDockPerspective(stored, defaultPerspective, {{0, 0, 1920, 1080}}).value_or("rejected");
}

using Replacement = std::pair<std::string_view, std::string_view>;

} // namespace

TEST_CASE("A valid dock perspective is kept") {
    const auto [from, to] = GENERATE(Replacement("dir=2", "dir=3"), Replacement("layer=1", "layer=4"),
                                     Replacement("2098684", "2098685"), Replacement("2098684", "2098686"),
                                     Replacement("floatx=-1", "floatx=900"), Replacement("=370", "=600"));
    const std::string stored = modifyPerspective(from, to);
    CHECK(sanitizeForOneDisplay(stored) == stored);
}

TEST_CASE("A legacy pane name in a dock perspective is migrated to the pane id") {
    const auto [from, to] = GENERATE(Replacement("image", "picture"), Replacement("inspector", "Inspector"));
    CHECK(sanitizeForOneDisplay(modifyPerspective(from, to)) == defaultPerspective);
}

TEST_CASE("A dock perspective with an invalid field is rejected") {
    const auto [from, to] = GENERATE(
        Replacement("layout2", "layout"), Replacement("dir=2", "dir=9"), Replacement("dir=2", "dir=5"),
        Replacement("dir=5", "dir=2"), Replacement("layer=1", "layer=2000000000"), Replacement("layer=1", "layer=-1"),
        Replacement("pos=0", "pos=x"), Replacement("pos=0;", ""), Replacement("prop=100000", "prop=0"),
        Replacement("prop=160000", "prop=0"), Replacement("state=256", "state=258"), Replacement("2098684", "2102780"),
        Replacement("inspector", "insp\xff"), Replacement("=370", "=-5"), Replacement("(2,1,0)", "(2,1)"));
    CAPTURE(to);
    CHECK(sanitizeForOneDisplay(modifyPerspective(from, to)) == "rejected");
}

TEST_CASE("A truncated dock perspective is rejected unless only dock sizes are missing") {
    for (std::size_t length = 0; length < defaultPerspective.size(); ++length) {
        const std::string_view stored = defaultPerspective.substr(0, length);
        CHECK(sanitizeForOneDisplay(stored) == (length == defaultPerspective.find("dock_size") ? stored : "rejected"));
    }
}

TEST_CASE("Off-screen geometry, fixed fields and unknown fields of a dock perspective get their defaults") {
    const auto [from, to] = GENERATE(Replacement("floatx=-1", "floatx=3000"), Replacement("floath=420", "floath=30000"),
                                     Replacement("minw=140", "minw=99999"), Replacement("pos=0", "pos=0;unknown=1"));
    CHECK(sanitizeForOneDisplay(modifyPerspective(from, to)) == defaultPerspective);
}

TEST_CASE("A bottom dock that is too low for a table gets its default height") {
    const std::string start(defaultPerspective);
    CHECK(sanitizeForOneDisplay(start + "dock_size(3,0,0)=107|") == start);
    CHECK(sanitizeForOneDisplay(start + "dock_size(3,0,0)=217|") == start + "dock_size(3,0,0)=217|");
}

TEST_CASE("A pane that an older dock perspective lacks gets its defaults") {
    const std::string defaults = modifyPerspective("dock_size", "dir=3;name=source;state=2098686|dock_size");
    CHECK(sanitizeDockPerspective(defaultPerspective, defaults, {}) == defaults);
}

} // namespace orrery::test
