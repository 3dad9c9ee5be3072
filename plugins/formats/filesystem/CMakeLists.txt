orrery_add_plugin(format-filesystem)
