orrery_add_plugin(format-ncdu)
