orrery_add_plugin(layout-icicle)
