orrery_add_plugin(format-strace)
