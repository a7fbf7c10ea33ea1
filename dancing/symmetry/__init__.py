"""What symmetries save: orbits, quotients and canonical forms."""
