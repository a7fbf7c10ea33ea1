"""A puzzle book: a recipe is read, its sections are filled, and those are set in pages."""
