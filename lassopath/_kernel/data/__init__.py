"""The columns, a response, and one interface to their products."""
