"""The search loops, all behind the interface in `kernel`, and the planner that picks one."""
