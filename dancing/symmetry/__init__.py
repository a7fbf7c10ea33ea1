"""What symmetries save: orbits and canonical forms."""
