#include "support/catch.hpp"
#include "window_driver.hpp"

#include <stdexcept>

namespace orrery::test {
namespace {

/// Returns the screen position of the event whose id in the input is `eventId`.
Point locateInputEvent(WindowDriver& driver, const std::string& eventId, std::size_t viewIndex) {
    Session& session = driver.getSession();
    for (const Mark& mark : session.getViewport(viewIndex).getDrawList().scene.marks) {
        if (mark.kind == Mark::Kind::Event &&
            session.getView(viewIndex).getTrace().formatEventId(mark.event) == eventId) {
            return driver.mapViewToScreen(mark.position, viewIndex);
        }
    }
    throw std::logic_error("the view " + std::to_string(viewIndex) + " has no mark for the event " + eventId);
}

TEST_CASE("Two right clicks and two menu items show the perspectives of both processes") {
    TempDirectory home;
    WindowDriver driver(home);
    Session& session = driver.getSession();
    driver.openPath(getExamplePath("two_processes.jsonl"));
    driver.chooseFromMenu(locateInputEvent(driver, "a1", 0), "transform.perspective");
    driver.waitUntilIdle();
    driver.chooseFromMenu(locateInputEvent(driver, "b2", 0), "transform.perspective.other-half");
    driver.waitUntilIdle();

    REQUIRE(session.getViewCount() == 2);
    // Process 1 runs A before B, and process 2 runs B, C and A.
    CHECK(locateInputEvent(driver, "a2", 0).x < locateInputEvent(driver, "b2", 0).x);
    CHECK(locateInputEvent(driver, "b2", 1).x < locateInputEvent(driver, "c1", 1).x);
    CHECK(locateInputEvent(driver, "c1", 1).x < locateInputEvent(driver, "a2", 1).x);
    CHECK(driver.mapViewToScreen({}, 1).x == driver.mapViewToScreen({}, 0).x);
    CHECK(driver.mapViewToScreen({}, 1).y > driver.mapViewToScreen({}, 0).y);
    CHECK(session.getPipeline().getActiveViewIndex() == 1);

    driver.click(locateInputEvent(driver, "a2", 0));
    CHECK(session.getPipeline().getActiveViewIndex() == 0);
    CHECK(session.getView(1).getTrace().formatEventId(session.getViewport(1).getRenderState().selectedEvent) == "a2");
    driver.pressShortcut("layout.other-half");
    CHECK(session.getPipeline().getActiveViewIndex() == 1);
}

} // namespace
} // namespace orrery::test
