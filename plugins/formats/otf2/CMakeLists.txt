pkg_check_modules(Otf2 REQUIRED IMPORTED_TARGET otf2)
orrery_add_plugin(format-otf2 LIBRARIES PkgConfig::Otf2)
