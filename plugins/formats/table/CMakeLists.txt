orrery_add_plugin(format-table)
