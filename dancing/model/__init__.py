"""Problems, solutions and errors: the vocabulary of every other part."""
