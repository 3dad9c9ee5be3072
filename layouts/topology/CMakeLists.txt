orrery_add_plugin(layout-topology)
