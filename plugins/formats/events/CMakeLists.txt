orrery_add_plugin(format-events)
