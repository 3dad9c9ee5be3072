#include "gui/platform.hpp"

#include "gui/widgets/widget_painter.hpp"
#include "paint/text_line.hpp"
#include "system/directories.hpp"

#include <orrery/base/error.hpp>

#include <fmt/core.h>
#include <gtk/gtk.h>
#include <wx/menuitem.h>

namespace orrery {
namespace {

constexpr const char* preferDarkProperty = "gtk-application-prefer-dark-theme";

template <typename T> using GlibPtr = std::unique_ptr<T, void (*)(void*)>;

std::string formatCssColor(Color color) {
    return fmt::format("rgb({},{},{})", color.red, color.green, color.blue);
}

/// Keeps the desktop's font size.
void applyImageFontFamily() {
    gchar* name = nullptr;
    g_object_get(gtk_settings_get_default(), "gtk-font-name", &name, nullptr);
    const GlibPtr<gchar> desktopFontName(name, g_free);
    PangoFontDescription* const font = pango_font_description_from_string(name);
    pango_font_description_set_family(font, fontFamily);
    const GlibPtr<gchar> newFontName(pango_font_description_to_string(font), g_free);
    pango_font_description_free(font);
    g_object_set(gtk_settings_get_default(), "gtk-font-name", newFontName.get(), nullptr);
}

/// Returns false if no application for the type of `path` could be started.
bool launchDefaultApplication(const char* path) {
    const GlibPtr<GFile> file(g_file_new_for_path(path), g_object_unref);
    const GlibPtr<gchar> uri(g_file_get_uri(file.get()), g_free);
    return g_app_info_launch_default_for_uri(uri.get(), nullptr, nullptr) != FALSE;
}

constexpr const char* styleSheetTemplate = R"(
    window.background, menubar, toolbar {{ background: {chrome}; color: {text}; }}
    menubar {{ box-shadow: none; }}
    menu {{ background: {paper}; }}
    toolbar {{ padding: 0; }}
    toolbar button {{ padding: 3px; min-height: 20px; min-width: 20px; margin: 0; }}
    button, entry {{ min-height: 22px; padding-top: 1px; padding-bottom: 1px; box-shadow: none; text-shadow: none; }}
    entry, button:not(.flat):not(.suggested-action):not(.destructive-action) {{ background: {paper}; border-color: {border}; }}
    entry:focus {{ border-color: {accent}; }}
    toolbar button.flat:hover, button:not(.flat):not(.suggested-action):not(.destructive-action):hover {{
        background: {hovered}; border-color: {border}; }}
    toolbar button.flat:checked, button.toggle:not(.flat):not(.suggested-action):not(.destructive-action):checked {{
        background: {selected}; border-color: transparent; }}
    scrolledwindow undershoot {{ background: none; }}
)";

} // namespace

bool isDesktopThemeDark() {
    gboolean isPreferred = FALSE;
    gchar* name = nullptr;
    g_object_get(gtk_settings_get_default(), preferDarkProperty, &isPreferred, "gtk-theme-name", &name, nullptr);
    const GlibPtr<gchar> nameOwner(name, g_free);
    return isPreferred != FALSE || (name != nullptr && std::string_view(name).ends_with("ark"));
}

void applyControlStyle(const Palette& palette) {
    static GtkCssProvider* const provider = [] {
        GtkCssProvider* const newProvider = gtk_css_provider_new();
        gtk_style_context_add_provider_for_screen(gdk_screen_get_default(),
                                                  reinterpret_cast<GtkStyleProvider*>(newProvider),
                                                  GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
        return newProvider;
    }();
    const std::string styleSheet = fmt::format(
        styleSheetTemplate, fmt::arg("chrome", formatCssColor(palette.chrome)),
        fmt::arg("text", formatCssColor(palette.theme->text)),
        fmt::arg("paper", formatCssColor(palette.theme->background)),
        fmt::arg("border", formatCssColor(palette.border)), fmt::arg("accent", formatCssColor(palette.accent)),
        fmt::arg("hovered", formatCssColor(palette.hovered)), fmt::arg("selected", formatCssColor(palette.selected)));
    gtk_css_provider_load_from_data(provider, styleSheet.c_str(), -1, nullptr);
    applyImageFontFamily();
    // The style sheet targets GTK's built-in theme, which has a light and a dark variant.
    g_object_set(gtk_settings_get_default(), "gtk-theme-name", "Adwaita", preferDarkProperty,
                 palette.isDark ? TRUE : FALSE, nullptr);
}

char32_t getKeyCharacter(unsigned rawCode) {
    return gdk_keyval_to_unicode(rawCode);
}

void setMenuItemText(wxMenuItem& item, const std::string& title, const std::string& help) {
    const GlibPtr<gchar> markup(
        g_markup_printf_escaped("%s\n<span size='small' alpha='65%%'>%s</span>", title.c_str(), help.c_str()), g_free);
    GtkWidget* const label = gtk_bin_get_child(reinterpret_cast<GtkBin*>(item.GetMenuItem()));
    gtk_label_set_markup(reinterpret_cast<GtkLabel*>(label), markup.get());
}

void openManual() {
    const std::string path = getInstallPrefix() + "/share/doc/orrery/README.html";
    if (g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR) == FALSE) {
        throw Error({path}, "the manual is not installed");
    }
    if (!launchDefaultApplication(path.c_str())) {
        throw Error({path}, "cannot launch a web browser for the manual");
    }
}

void openInFileManager(const std::string& path) {
    const bool isDirectory = g_file_test(path.c_str(), G_FILE_TEST_IS_DIR) != FALSE;
    const GlibPtr<gchar> directory(isDirectory ? g_strdup(path.c_str()) : g_path_get_dirname(path.c_str()), g_free);
    if (g_file_test(directory.get(), G_FILE_TEST_IS_DIR) == FALSE) {
        throw Error({directory.get()}, "no such directory");
    }
    if (!launchDefaultApplication(directory.get())) {
        throw Error({directory.get()}, "cannot launch a file manager");
    }
}

} // namespace orrery
