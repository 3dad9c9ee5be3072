orrery_add_plugin(format-spans)
