#include "window_driver.hpp"

#include "../session/samples.hpp"
#include "gui/dock.hpp"
#include "gui/image_view.hpp"
#include "gui/main_window.hpp"
#include "gui/start_page.hpp"
#include "gui/top_bar.hpp"
#include "gui/widgets/link_bar.hpp"
#include "gui/widgets/list_view.hpp"
#include "gui/widgets/scrubber.hpp"
#include "support/run.hpp"

#include <wx/app.h>
#include <wx/evtloop.h>
#include <wx/scrolbar.h>
#include <wx/uiaction.h>
#include <wx/weakref.h>

#include <gtk/gtk.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace orrery::test {
namespace {

/// Long, because it affects only the duration of a failing test.
constexpr std::chrono::seconds waitTimeout{60};

// wxUIActionSimulator has no wheel support; X11 reports wheel notches as buttons 4 and 5.
constexpr const char* wheelUpButton = "4";
constexpr const char* wheelDownButton = "5";

void initializeToolkit() {
    if (wxTheApp != nullptr) {
        return;
    }
    setenv("GDK_BACKEND", "x11", 1);
    setenv("NO_AT_BRIDGE", "1", 1);
    wxApp::SetInstance(new wxApp);
    int argumentCount = 0;
    if (!wxEntryStart(argumentCount, static_cast<char**>(nullptr))) {
        throw std::runtime_error("these tests need a display; ./dev test provides one");
    }
    wxTheApp->SetExitOnFrameDelete(false);
    static auto* const loop = new wxEventLoop;
    wxEventLoop::SetActive(loop);
}

/// Clicks form a double click only while `isEnabled` is true, regardless of machine speed.
void setDoubleClickEnabled(bool isEnabled) {
    g_object_set(gtk_settings_get_default(), "gtk-double-click-time", isEnabled ? 60'000 : 0, nullptr);
}

void runPendingEvents() {
    for (int iteration = 0; iteration < 100 && g_main_context_iteration(nullptr, FALSE) != FALSE; ++iteration) {
    }
    wxTheApp->ProcessPendingEvents();
    wxTheApp->ProcessIdle();
}

Point mapToScreen(const wxWindow& window, Point point) {
    const wxPoint origin = window.ClientToScreen(wxPoint(0, 0));
    return point + Point{static_cast<double>(origin.x), static_cast<double>(origin.y)};
}

Rect getScreenArea(const wxWindow& window) {
    const Point origin = mapToScreen(window, {});
    return {origin.x, origin.y, origin.x + window.GetSize().x, origin.y + window.GetSize().y};
}

class StubDialogWindow final : public MainWindow {
public:
    using MainWindow::MainWindow;

    std::vector<std::string> promptForPaths(FileDialogKind /*kind*/, const std::string& /*title*/) override {
        return std::exchange(dialogPaths, {});
    }

    std::vector<std::string> dialogPaths;
};

} // namespace

struct WindowDriver::Impl {
    wxWeakRef<StubDialogWindow> window;
    wxUIActionSimulator simulator;

    void runWithKeyDown(int keyCode, bool isDown, const std::function<void()>& action) {
        if (isDown) {
            simulator.KeyDown(keyCode);
        }
        action();
        if (isDown) {
            simulator.KeyUp(keyCode);
        }
    }
};

WindowDriver::WindowDriver(const TempDirectory& home) {
    setenv("XDG_CONFIG_HOME", home.getPath().c_str(), 1);
    initializeToolkit();
    setDoubleClickEnabled(false);
    impl_ = std::make_unique<Impl>();
    impl_->window = new StubDialogWindow(getSharedRegistry());
    getWindow().Show();
    waitUntil([&] { return getWindow().getStartPage().findItemArea("file.open").has_value(); });
    // Without a window manager, keyboard focus must be set explicitly.
    gdk_window_focus(gtk_widget_get_window(getWindow().GetHandle()), GDK_CURRENT_TIME);
    waitUntil([&] { return getWindow().IsActive(); });
    movePointer(mapToScreen(getWindow().getStatusBar(), {300, 8}));
}

WindowDriver::~WindowDriver() {
    delete impl_->window.get();
    runPendingEvents();
}

MainWindow& WindowDriver::getWindow() const {
    return *impl_->window;
}

PaneView& WindowDriver::getPaneView(Pane pane) const {
    return getWindow().getDock().getPaneView(pane);
}

ListView& WindowDriver::getListView(Pane pane) const {
    return *getPaneView(pane).getListViews().front();
}

Session& WindowDriver::getSession() {
    return getWindow().getSession();
}

bool WindowDriver::isClosed() const {
    return impl_->window.get() == nullptr;
}

std::string WindowDriver::getTitle() const {
    return fromWx(getWindow().GetTitle());
}

bool WindowDriver::isShown(Pane pane) const {
    return getWindow().isPaneVisible(pane);
}

void WindowDriver::waitUntil(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + waitTimeout;
    for (runPendingEvents(); !condition(); runPendingEvents()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error("waitUntil timed out: the condition is still false");
        }
        wxEventLoop::GetActive()->DispatchTimeout(20);
    }
}

void WindowDriver::flushInput() {
    // After a round trip to the server, all the events that it has sent are in the queue.
    gdk_display_sync(gdk_display_get_default());
    waitUntil([] { return gdk_events_pending() == FALSE; });
    if (!isClosed()) {
        // GTK defers pointer motion events until its next frame.
        GdkFrameClock* const clock = gtk_widget_get_frame_clock(getWindow().GetHandle());
        const gint64 frameCounter = gdk_frame_clock_get_frame_counter(clock);
        getWindow().getStatusBar().Refresh();
        waitUntil([&] { return isClosed() || gdk_frame_clock_get_frame_counter(clock) > frameCounter; });
    }
}

void WindowDriver::waitUntilIdle() {
    const auto isIdle = [&] {
        const bool isPainted = !getSession().isOpen() ||
                               getWindow().getDock().getImageView(getSession().getViewCount() - 1).isFullyRendered();
        return !getSession().getJobRunner().hasPendingJobs() && !getSession().isAnimating() && isPainted;
    };
    do {
        waitUntil(isIdle);
        flushInput();
    } while (!isIdle());
}

void WindowDriver::pressKey(const std::string& key) {
    static const std::map<std::string, int> keyCodes{{"Space", WXK_SPACE},   {"Esc", WXK_ESCAPE},
                                                     {"Enter", WXK_RETURN},  {"Home", WXK_HOME},
                                                     {"End", WXK_END},       {"Left", WXK_LEFT},
                                                     {"Right", WXK_RIGHT},   {"Down", WXK_DOWN},
                                                     {"F3", WXK_F3},         {"F4", WXK_F4},
                                                     {"F5", WXK_F5},         {"Up", WXK_UP},
                                                     {"PageUp", WXK_PAGEUP}, {"PageDown", WXK_PAGEDOWN}};
    const auto hasModifier = [&](const char* modifier) { return key.find(modifier) != std::string::npos; };
    const std::string name = key.substr(key.rfind('+') + 1);
    const int modifiers = (hasModifier("Ctrl+") ? wxMOD_CONTROL : 0) | (hasModifier("Alt+") ? wxMOD_ALT : 0) |
                          (hasModifier("Shift+") || key == "?" ? wxMOD_SHIFT : 0);
    impl_->simulator.Char(keyCodes.contains(name) ? keyCodes.at(name) : name.front(), modifiers);
    flushInput();
}

void WindowDriver::pressShortcut(const std::string& commandId, int repeatCount) {
    const std::string shortcut = getCommand(getWindow().getCommands(), commandId).shortcut;
    for (int count = 0; count < repeatCount; ++count) {
        pressKey(shortcut);
    }
}

void WindowDriver::typeText(const std::string& text) {
    for (const char character : text) {
        pressKey(std::string(1, character));
    }
}

void WindowDriver::setDialogPath(const std::string& path) {
    impl_->window->dialogPaths = {path};
}

void WindowDriver::answerFileDialog(const std::string& commandId, const std::string& path) {
    setDialogPath(path);
    pressShortcut(commandId);
    waitUntil([&] { return impl_->window->dialogPaths.empty(); });
}

void WindowDriver::openPath(const std::string& path) {
    answerFileDialog("file.open", path);
    waitUntilIdle();
}

void WindowDriver::movePointer(Point point) {
    impl_->simulator.MouseMove(std::lround(point.x), std::lround(point.y));
    flushInput();
}

void WindowDriver::click(Point point, bool withShift) {
    movePointer(point);
    impl_->runWithKeyDown(WXK_SHIFT, withShift, [&] { impl_->simulator.MouseClick(); });
    flushInput();
}

void WindowDriver::doubleClick(Point point) {
    click(point);
    setDoubleClickEnabled(true);
    impl_->simulator.MouseClick();
    flushInput();
    setDoubleClickEnabled(false);
}

void WindowDriver::drag(Point from, Point to, bool withShift) {
    movePointer(from);
    impl_->runWithKeyDown(WXK_SHIFT, withShift, [&] {
        impl_->simulator.MouseDown();
        movePointer(interpolatePoint(from, to, 0.5));
        movePointer(to);
        impl_->simulator.MouseUp();
    });
    flushInput();
}

void WindowDriver::scrollWheel(Point point, int notchCount, bool withCtrl) {
    movePointer(point);
    impl_->runWithKeyDown(WXK_CONTROL, withCtrl, [&] {
        runProgram({"xdotool", "click", "--repeat", std::to_string(std::abs(notchCount)), "--delay", "2",
                    notchCount > 0 ? wheelUpButton : wheelDownButton});
    });
    flushInput();
}

void WindowDriver::chooseFromMenu(Point point, const std::string& commandId,
                                  const std::optional<std::string>& attributeKey) {
    movePointer(point);
    // The menu runs a nested event loop, so a timer sends the keys from within that loop.
    wxTimer timer;
    bool isChosen = false;
    timer.Bind(wxEVT_TIMER, [&](wxTimerEvent&) {
        GtkWidget* const menu = gtk_grab_get_current();
        if (menu != nullptr && gtk_widget_get_mapped(menu) != FALSE && !std::exchange(isChosen, true)) {
            const MenuContext context{.selection = getSession().getSelectionModel().getSelection(),
                                      .position =
                                          attributeKey ? std::nullopt : std::optional(point - mapViewToScreen({})),
                                      .attributeKey = attributeKey};
            for (const Command& command : buildContextCommands(getSession(), getWindow(), context)) {
                impl_->simulator.Char(WXK_DOWN);
                if (command.id == commandId) {
                    impl_->simulator.Char(WXK_RETURN);
                    return;
                }
            }
            impl_->simulator.Char(WXK_ESCAPE);
        }
    });
    timer.Start(20);
    impl_->simulator.MouseClick(wxMOUSE_BTN_RIGHT);
    waitUntil([&] { return isChosen; });
    flushInput();
}

Point WindowDriver::mapViewToScreen(Point point, std::size_t viewIndex) const {
    return mapToScreen(getWindow().getDock().getImageView(viewIndex), point);
}

Point WindowDriver::locateNode(NodeId node, std::size_t viewIndex) {
    const Scene& scene = getSession().getViewport(viewIndex).getDrawList().scene;
    return mapViewToScreen(scene.marks.at(scene.findMark(node)).position, viewIndex);
}

Point WindowDriver::locateCell(Pane pane, std::optional<std::size_t> row, std::size_t column) const {
    ListView& list = getListView(pane);
    waitUntil([&] { return list.isUpToDate() && list.getModel().size() > row.value_or(0); });
    return mapToScreen(list, list.getCellArea(row, column).getCenter());
}

Rect WindowDriver::getListArea(Pane pane) const {
    return getScreenArea(getListView(pane));
}

Point WindowDriver::locateScrubber(double fraction) const {
    const Rect track = getWindow().getDock().getScrubber().getTrackArea();
    return mapToScreen(getWindow().getDock().getScrubber(),
                       {track.left + (fraction * track.getWidth()), track.getCenter().y});
}

Point WindowDriver::locateItem(const std::string& id) const {
    std::optional<Point> position;
    const auto searchWidget = [&](auto& widget) {
        if (const std::optional<Rect> area = widget.findItemArea(id); area && widget.IsShownOnScreen()) {
            position = mapToScreen(widget, area->getCenter());
        }
    };
    waitUntil([&] {
        for (std::vector<wxWindow*> pending{&getWindow()}; !pending.empty();) {
            wxWindow* const window = pending.back();
            pending.pop_back();
            pending.insert(pending.end(), window->GetChildren().begin(), window->GetChildren().end());
            if (auto* const linkBar = dynamic_cast<LinkBar*>(window)) {
                searchWidget(*linkBar);
            }
        }
        searchWidget(getWindow().getStartPage());
        return position.has_value();
    });
    return position.value_or(Point());
}

Point WindowDriver::locateControl(const std::string& name) const {
    const wxWindow* control = nullptr;
    waitUntil([&] { return (control = wxWindow::FindWindowByName(toWx(name), &getWindow())) != nullptr; });
    return mapToScreen(*control, {control->GetSize().x / 2.0, control->GetSize().y / 2.0});
}

std::optional<Point> WindowDriver::locateMinimap() const {
    const std::optional<Rect> area = getWindow().getDock().getImageView().getMinimapArea();
    return area ? std::optional(mapViewToScreen(area->getCenter())) : std::nullopt;
}

std::vector<std::uint32_t> WindowDriver::getPixels() const {
    const Raster& raster = getWindow().getDock().getImageView().getRaster();
    return {raster.pixels.begin(), raster.pixels.end()};
}

std::vector<std::string> WindowDriver::getTooltip() const {
    return getWindow().getDock().getImageView().getTooltipLines();
}

std::string WindowDriver::getBannerText() const {
    return getWindow().getBanner().IsShown() ? getWindow().getBanner().getItems().front().text : "";
}

ListModel& WindowDriver::getListModel(Pane pane) const {
    return getListView(pane).getModel();
}

std::string WindowDriver::getClipboardText() {
    const std::unique_ptr<gchar, void (*)(void*)> text(
        gtk_clipboard_wait_for_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD)), g_free);
    return text ? text.get() : "";
}

std::string WindowDriver::getStatusText(const std::string& id) const {
    const std::vector<LinkBar::Item>& items = getWindow().getStatusBar().getItems();
    const auto item = std::ranges::find(items, id, &LinkBar::Item::id);
    return item == items.end() ? "" : item->text;
}

std::optional<Rect> WindowDriver::findScrollBarArea() const {
    const wxScrollBar& scrollBar = getWindow().getDock().getImageView().getScrollBar();
    return scrollBar.IsShown() ? std::optional(getScreenArea(scrollBar)) : std::nullopt;
}

bool WindowDriver::isMenuOpen() {
    return gtk_grab_get_current() != nullptr;
}

bool WindowDriver::isWindowShown(const std::string& title) {
    const wxWindow* const found = wxWindow::FindWindowByLabel(toWx(title));
    return found != nullptr && found->IsShown();
}

} // namespace orrery::test
