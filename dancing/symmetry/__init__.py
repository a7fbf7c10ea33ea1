"""Groups of symmetries, and their orbits."""
