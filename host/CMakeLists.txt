find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GIF REQUIRED)
find_package(simdjson REQUIRED)
find_package(wxWidgets 3.2 REQUIRED COMPONENTS stc aui core base)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(Drawing REQUIRED IMPORTED_TARGET pangocairo cairo-svg cairo-pdf)
pkg_check_modules(Gtk REQUIRED IMPORTED_TARGET gtk+-3.0)
pkg_check_modules(Isal REQUIRED IMPORTED_TARGET libisal)

# A layer includes only those before it.
set(layers system loader view pipeline tables compose paint export options conformance cli session gui)
orrery_check_layers(orrery-app PREFIX "\"" LAYERS ${layers} ROOTS ${CMAKE_CURRENT_SOURCE_DIR})

orrery_add_library(system STATIC system PUBLIC Orrery::sdk)
orrery_add_library(loader STATIC loader PUBLIC orrery-system PRIVATE Boost::headers ${CMAKE_DL_LIBS})
orrery_add_library(view STATIC view PUBLIC orrery-loader PRIVATE yaml-cpp)
orrery_add_library(pipeline STATIC pipeline PUBLIC orrery-view)
orrery_add_library(tables STATIC tables PUBLIC orrery-pipeline)
orrery_add_library(compose STATIC compose PUBLIC orrery-tables PRIVATE yaml-cpp)
orrery_add_library(paint STATIC paint PUBLIC orrery-compose PRIVATE PkgConfig::Drawing)
orrery_add_library(export STATIC export PUBLIC orrery-paint PRIVATE PkgConfig::Drawing PkgConfig::Isal GIF::GIF)
orrery_add_library(options STATIC options PUBLIC orrery-pipeline PRIVATE CLI11::CLI11)
orrery_add_library(conformance STATIC conformance PUBLIC orrery-export)
orrery_add_library(cli STATIC cli PUBLIC orrery-options orrery-conformance)
orrery_add_library(session STATIC session PUBLIC orrery-export PRIVATE simdjson::simdjson)
orrery_add_library(gui STATIC gui PUBLIC orrery-session PkgConfig::Gtk ${wxWidgets_LIBRARIES})

target_include_directories(orrery-system PUBLIC .)
target_compile_definitions(orrery-loader PRIVATE BOOST_DLL_USE_STD_FS)
target_compile_definitions(orrery-options PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_include_directories(orrery-gui SYSTEM PUBLIC ${wxWidgets_INCLUDE_DIRS})
target_compile_definitions(orrery-gui PUBLIC ${wxWidgets_DEFINITIONS} wxDEBUG_LEVEL=0
    PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")

add_executable(orrery cli/main.cpp)
target_link_libraries(orrery PRIVATE orrery-cli)
add_executable(orrery-window gui/main.cpp)
target_link_libraries(orrery-window PRIVATE orrery-gui orrery-options)
target_precompile_headers(orrery REUSE_FROM orrery-pch)
target_precompile_headers(orrery-window REUSE_FROM orrery-pch)
add_dependencies(orrery-app orrery orrery-window)

# Optimizing these would only lengthen the build: their loops over a trace are few, or in the SDK.
target_compile_options(orrery-session PRIVATE -O1)
foreach(target orrery-system orrery-view orrery-pipeline orrery-options orrery-conformance orrery-cli orrery-gui
        orrery orrery-window)
    target_compile_options(${target} PRIVATE -Og)
endforeach()
