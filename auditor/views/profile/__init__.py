"""The Business Profile's pages."""
