orrery_add_plugin(layout-timeline)
